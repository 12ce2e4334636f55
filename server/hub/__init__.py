"""Connections. `listener.py` takes them, `gate.py` caps and times them, and `http.py` carries them as HTTP.

After an upgrade, `socket.py` speaks RFC 6455, and `session.py` speaks Scarlog.
"""
