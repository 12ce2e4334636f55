"""`scarlog serve`."""

import os
import signal
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from scarlog.domain.errors import Invalid
from scarlog.server.cli.options import DEFAULT_DB, Db
from scarlog.server.settings import LogLevel, Settings, admin_token_file, kept_admin_token
from scarlog.server.tokens import weakness

app = typer.Typer()

_DEFAULT = Settings(db=DEFAULT_DB, admin_token="")


def _option(variable: str, help: str, *names: str, **limits: Any) -> Any:
    return typer.Option(*names, envvar=f"SCARLOG_{variable}", help=help, **limits)


@app.command()
def serve(
    db: Db = DEFAULT_DB,
    host: Annotated[str, _option("HOST", "The address to listen on.")] = _DEFAULT.host,
    port: Annotated[int, _option("PORT", "0 takes any free port.", min=0, max=65535)] = _DEFAULT.port,
    lan: Annotated[
        bool, _option("LAN", "Serve the local network too, so that phones can join.", "--lan")
    ] = False,
    tls_cert: Annotated[
        Path | None, _option("TLS_CERT", "Serve HTTPS with this PEM certificate chain.", exists=True)
    ] = None,
    tls_key: Annotated[
        Path | None, _option("TLS_KEY", "Its key, unless that is in the same file.", exists=True)
    ] = None,
    trusted_proxies: Annotated[
        str, _option("TRUSTED_PROXIES", "Addresses and networks whose X-Forwarded-For is believed.")
    ] = _DEFAULT.trusted_proxies,
    rate_limit: Annotated[
        float, _option("RATE_LIMIT", "Commands a second for each seat; 0 is no limit.", min=0)
    ] = _DEFAULT.rate_limit,
    attempt_limit: Annotated[
        int, _option("ATTEMPT_LIMIT", "Bad tokens, or joins, a minute from an address; 0 is no limit.", min=0)
    ] = _DEFAULT.attempt_limit,
    max_sockets: Annotated[
        int, _option("MAX_SOCKETS", "WebSockets at once, over all tables.", min=1)
    ] = _DEFAULT.max_sockets,
    hello_seconds: Annotated[
        float, _option("HELLO_SECONDS", "The deadline for `hello`, and for a request's headers.", min=0.1)
    ] = _DEFAULT.hello_seconds,
    idle_seconds: Annotated[
        float, _option("IDLE_SECONDS", "Close an HTTP connection that is unused for this long.", min=0.1)
    ] = _DEFAULT.idle_seconds,
    silence_seconds: Annotated[
        float, _option("SILENCE_SECONDS", "Drop a client that answers no ping for this long.", min=0.1)
    ] = _DEFAULT.silence_seconds,
    log_level: Annotated[
        LogLevel, _option("LOG_LEVEL", "`info` adds refused tokens and dropped clients.")
    ] = _DEFAULT.log_level,
) -> None:
    """Migrate the database, then serve the pages, the HTTP API and the WebSocket.

    SCARLOG_ADMIN_TOKEN sets the operator's token. Without it, one is made once and kept in your data folder.
    """
    if lan and host not in (_DEFAULT.host, "0.0.0.0"):
        raise Invalid("Give either --lan, which listens on every address, or --host.")
    # Not an option, since other users of the machine can read a command line.
    chosen_token = os.environ.get("SCARLOG_ADMIN_TOKEN", "").strip()
    settings = Settings(
        db=db,
        admin_token=_admin_token(chosen_token),
        host="0.0.0.0" if lan else host,
        port=port,
        tls_cert=tls_cert,
        tls_key=tls_key,
        trusted_proxies=trusted_proxies,
        rate_limit=rate_limit,
        attempt_limit=attempt_limit,
        max_sockets=max_sockets,
        hello_seconds=hello_seconds,
        idle_seconds=idle_seconds,
        silence_seconds=silence_seconds,
        log_level=log_level,
    )
    _run(settings, token_is_ours=not chosen_token)


def _admin_token(chosen: str) -> str:
    token = chosen or kept_admin_token()
    if not (flaw := weakness(token)):
        return token
    if chosen:
        raise Invalid(
            f"SCARLOG_ADMIN_TOKEN could be guessed: {flaw}. Set it to what `openssl rand -hex 20` gives, "
            "or unset it, and Scarlog makes one."
        )
    raise Invalid(
        f"The token in {admin_token_file()} could be guessed: {flaw}. Delete the file, and Scarlog makes one."
    )


def _run(settings: Settings, token_is_ours: bool) -> None:
    import structlog

    from scarlog.server.app import build_server
    from scarlog.server.cli.process import fit_open_files, tune_interpreter
    from scarlog.server.logs import configure_logs
    from scarlog.server.network import listen

    configure_logs(settings.log_level)
    logger = structlog.get_logger()
    with listen(settings.host, settings.port) as listener:  # first, so that a busy port migrates nothing
        server = build_server(fit_open_files(settings))
        # uvicorn raises the signal again once it has stopped, so a clean stop would look like a crash.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, server.handle_exit)
        tune_interpreter()
        bound, port = listener.getsockname()[:2]
        _announce(settings, bound, port, token_is_ours)
        logger.info("listening", host=bound, port=port)
        server.run([listener])
    logger.info("stopped")


def _announce(settings: Settings, bound: str, port: int, token_is_ours: bool) -> None:
    from scarlog.server.network import lan_url, local_url

    tls = bool(settings.tls_cert)
    link = local_url(bound, port, tls)
    # Anything but a terminal may be a log. An operator who chose the token already has it.
    if token_is_ours and sys.stdout.isatty():
        typer.echo(f"Scarlog is at {link}/#{settings.admin_token}")
        typer.echo("That link holds the admin token, so keep it to yourself.")
    else:
        typer.echo(f"Scarlog is at {link}/")
        kept = admin_token_file() if token_is_ours else "SCARLOG_ADMIN_TOKEN"
        typer.echo(f"To sign in, add # and the admin token, which is in {kept}")
    if elsewhere := lan_url(bound, port, tls):
        typer.echo(f"Other devices on this network reach it at {elsewhere}/")
    elif settings.host == "0.0.0.0":
        typer.echo("This machine is on no network, so no other device can reach it yet.")
    else:
        typer.echo("Only this machine can reach it. For players' phones, start it with --lan.")
