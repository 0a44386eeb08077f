# `make example` links the static library for this machine. For another, name its folder in lib/ and a compiler:
#   make example TARGET=windows-x86_64 CC=x86_64-w64-mingw32-gcc

ifeq ($(OS),Windows_NT)
TARGET ?= windows-x86_64
else
TARGET ?= $(subst Linux,linux,$(subst Darwin,macos,$(shell uname -s)))-$(subst aarch64,arm64,$(shell uname -m))
endif
LIBRARY = lib/$(TARGET)/$(if $(findstring windows,$(TARGET)),waveloom-static.lib,libwaveloom.a)
CFLAGS ?= -std=c99 -O2 -Wall -Wextra

example: example.c waveloom.h $(LIBRARY)
	$(CC) $(CFLAGS) example.c $(LIBRARY) -o $@
