/* The Tasks view. */
#include "ui/ui.h"

static void draw(struct view *view, struct area area)
{
	ui_explain(view->ui, area, "This part is not built yet", "");
}

const struct view_type view_tasks = { .name = "Tasks", .size = sizeof(struct view), .draw = draw };
