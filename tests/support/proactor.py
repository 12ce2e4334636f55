"""asyncio's own Proactor loop, on any system. Only Windows' completion port is stood in for, by `select`."""

import select
import socket
from asyncio.proactor_events import BaseProactorEventLoop

HANG_UP = b"hang up"


class Loop(BaseProactorEventLoop):
    def __init__(self):
        super().__init__(Port())


class Port:
    def __init__(self):
        self._pending = []

    def set_loop(self, loop):
        self._loop = loop

    def accept(self, listener):
        def finish():
            caller, address = listener.accept()
            if caller.recv(len(HANG_UP), socket.MSG_PEEK) == HANG_UP:
                caller.close()
                raise OSError(22, "The specified network name is no longer available")  # WinError 64
            caller.setblocking(False)
            return caller, address

        return self._begin(listener, finish)

    def recv_into(self, connection, buffer, flags=0):
        return self._begin(connection, lambda: connection.recv_into(buffer))

    def send(self, connection, data, flags=0):
        """Tests send too little to fill the kernel's buffer."""
        sent = self._loop.create_future()
        try:
            sent.set_result(connection.send(data))
        except OSError as error:
            sent.set_exception(error)
        return sent

    def select(self, timeout=None):
        self._pending = [each for each in self._pending if not each[2].done() and each[0].fileno() != -1]
        sources = [source for source, _, _ in self._pending]
        # It wakes often, as it has no way to be woken by another thread.
        ready = select.select(sources, [], [], 0 if timeout == 0 else 0.002)[0]
        for source, finish, future in self._pending:
            if source in ready:
                try:
                    future.set_result(finish())
                except OSError as error:
                    future.set_exception(error)
        return []

    def close(self):
        self._pending.clear()

    def _stop_serving(self, listener):
        """`select` forgets a listener once it is closed."""

    def _begin(self, source, finish):
        future = self._loop.create_future()
        self._pending.append((source, finish, future))
        return future
