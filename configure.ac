AC_PREREQ([2.69])
AC_INIT([pcmtop], [0.2.0])
AC_CONFIG_SRCDIR([src/app/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_LN_S
AM_PROG_AR
LT_INIT
PKG_PROG_PKG_CONFIG
AC_PATH_PROG([PYTHON], [python3], [python3])

dnl PCMTOP_MISSING(what, Debian package, Fedora package)
m4_define([PCMTOP_MISSING], [AC_MSG_ERROR([$1 is missing: install $2 (Debian, Ubuntu) or $3 (Fedora, RHEL)])])

AS_IF([test -z "$PKG_CONFIG"], [PCMTOP_MISSING([pkg-config], [pkg-config], [pkgconf])])
PKG_CHECK_MODULES([NCURSES], [ncursesw], [], [PCMTOP_MISSING([ncursesw], [libncurses-dev], [ncurses-devel])])
PKG_CHECK_MODULES([EVENT], [libevent_core >= 2.1.8 libevent_extra], [],
	[PCMTOP_MISSING([libevent 2.1.8 or later], [libevent-dev], [libevent-devel])])
PKG_CHECK_MODULES([ZSTD], [libzstd >= 1.4.0], [], [PCMTOP_MISSING([libzstd 1.4 or later], [libzstd-dev], [libzstd-devel])])
PKG_CHECK_MODULES([JSON], [json-c >= 0.13], [], [PCMTOP_MISSING([json-c 0.13 or later], [libjson-c-dev], [json-c-devel])])
AC_CHECK_HEADER([perfmon/pfmlib_perf_event.h], [], [PCMTOP_MISSING([libpfm4], [libpfm4-dev], [libpfm-devel])])
AC_CHECK_LIB([sensors], [sensors_init], [AC_SUBST([SENSORS_LIBS], [-lsensors])],
	[PCMTOP_MISSING([libsensors], [libsensors-dev], [lm_sensors-devel])])
AC_SEARCH_LIBS([dlopen], [dl])
dnl Before glibc 2.34, libc has stubs for the mutexes but not for this.
AC_SEARCH_LIBS([pthread_once], [pthread])

dnl On 32-bit processors, clang leaves atomic loads and stores of 64 bits to libatomic, and warns that it does.
AC_MSG_CHECKING([whether 64-bit atomics need libatomic])
AC_LINK_IFELSE([AC_LANG_PROGRAM([[struct { unsigned long long tail; } *ring;]],
		[[__atomic_store_n(&ring->tail, 1, __ATOMIC_SEQ_CST);]])],
	[AC_MSG_RESULT([no])],
	[AC_MSG_RESULT([yes])
	AC_SUBST([ATOMIC_CFLAGS], [-Wno-atomic-alignment])
	AC_SUBST([ATOMIC_LIBS], [-latomic])])

dnl Only the tests need it, and `make check` says so.
PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka=no])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

dnl pcmtop runs as root, so even a build by hand gets what distributions turn on.
AC_ARG_ENABLE([hardening], [AS_HELP_STRING([--disable-hardening], [leave out the hardening flags, as sanitizers need])])
AS_IF([test "$enable_hardening" != no], [
	AC_SUBST([HARDEN_CFLAGS], ["-fstack-protector-strong -Wformat -Werror=format-security"])
	dnl Where clang lacks this one, as on arm64, it only warns.
	AC_MSG_CHECKING([whether $CC has -fstack-clash-protection])
	given_CFLAGS=$CFLAGS
	CFLAGS="$CFLAGS -Werror -fstack-clash-protection"
	AC_COMPILE_IFELSE([AC_LANG_SOURCE([[extern int unused;]])],
		[AC_MSG_RESULT([yes])
		HARDEN_CFLAGS="$HARDEN_CFLAGS -fstack-clash-protection"],
		[AC_MSG_RESULT([no])])
	CFLAGS=$given_CFLAGS
	AC_SUBST([HARDEN_LDFLAGS], ["-Wl,-z,relro,-z,now"])
	AC_COMPILE_IFELSE([AC_LANG_SOURCE([[#if defined _FORTIFY_SOURCE || !defined __OPTIMIZE__
#error
#endif]])], [AC_SUBST([HARDEN_CPPFLAGS], [-D_FORTIFY_SOURCE=2])])
])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
