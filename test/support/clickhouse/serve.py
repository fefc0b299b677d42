"""Runs the ClickHouse in libchdb.so as a program, until standard input closes. Node cannot call a C function."""
import ctypes
import os
import sys
import threading


def exit_with_parent():
    sys.stdin.read()
    os._exit(0)


threading.Thread(target=exit_with_parent, daemon=True).start()
library, *arguments = sys.argv[1:]
argv = [word.encode() for word in ["clickhouse", *arguments]]
ctypes.CDLL(library).chdb_query_cmdline(len(argv), (ctypes.c_char_p * len(argv))(*argv))
