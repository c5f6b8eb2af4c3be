dist_man_MANS = man/pcmtop.1 \
	man/pcmtop.3 man/pcmtop_count.3 man/pcmtop_get.3 man/pcmtop_open.3 man/pcmtop_take.3

# ALIAS:PAGE, for the functions that share another's page.
man3_aliases = pcmtop_close:pcmtop_open pcmtop_locate:pcmtop_count pcmtop_metric:pcmtop_count \
	pcmtop_release:pcmtop_take pcmtop_version:pcmtop

install-data-local:
	$(MKDIR_P) "$(DESTDIR)$(man3dir)"
	for pair in $(man3_aliases); do \
		ln -sf "$${pair#*:}.3" "$(DESTDIR)$(man3dir)/$${pair%:*}.3" || exit; \
	done

uninstall-local:
	for pair in $(man3_aliases); do rm -f "$(DESTDIR)$(man3dir)/$${pair%:*}.3"; done
