EXTRA_DIST += \
	debian/changelog debian/control debian/copyright debian/rules debian/source/format \
	debian/libpcmtop-dev.install debian/libpcmtop0.install debian/libpcmtop0.symbols debian/pcmtop.install
