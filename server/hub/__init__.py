"""Connections. `listener.py` accepts them, `limiter.py` caps and times them, and `http.py` guards their HTTP.

After an upgrade, `socket.py` speaks RFC 6455, and `connection.py` speaks Scarlog.
"""
