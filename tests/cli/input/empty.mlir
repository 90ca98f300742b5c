// RUN: check %s
