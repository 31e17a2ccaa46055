import socket

import pytest

from tests.support.processes import free_port


def test_a_free_port_is_kept_for_its_server():
    address = "127.0.0.1", free_port()
    with socket.socket() as other, pytest.raises(OSError, match="already in use"):
        other.bind(address)
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(address)
    with socket.create_server(address), socket.create_connection(address) as client:
        assert client.getpeername() == address
