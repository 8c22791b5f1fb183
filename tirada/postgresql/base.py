"""Django's PostgreSQL backend, with a pool that recovers quickly after the database restarts."""

from typing import Any

from django.db.backends.postgresql import base
from psycopg import OperationalError


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: Any) -> Any:
        """Take a connection from the pool. If it is dead, have the whole pool checked and take another.

        The pool's own check doubles its wait after each dead one, and so times out before it gets through them all.
        """
        connection = super().get_new_connection(conn_params)
        if not (pool := self.pool):
            return connection
        try:
            pool.check_connection(connection)
        except OperationalError:
            pool.putconn(connection)
            pool.check()
            return super().get_new_connection(conn_params)
        return connection
