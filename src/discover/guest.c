/* Arm has no flag for "under a hypervisor", so the firmware's description of the machine has to tell. */
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "discover/discover.h"

#define DMI_FOLDER "/sys/class/dmi/id/"
#define DEVICE_TREE "/sys/firmware/devicetree/base/"

static const struct {
	const char *path;
	const char *start; /* of the file's text, in a guest */
} signs[] = {
	{ .path = "/sys/hypervisor/type", .start = "" },
	{ .path = DEVICE_TREE "hypervisor/compatible", .start = "" },
	{ .path = DEVICE_TREE "compatible", .start = "linux,dummy-virt" },
	{ .path = DMI_FOLDER "sys_vendor", .start = "Amazon EC2" },
	{ .path = DMI_FOLDER "sys_vendor", .start = "QEMU" },
	{ .path = DMI_FOLDER "sys_vendor", .start = "VMware" },
	{ .path = DMI_FOLDER "sys_vendor", .start = "Parallels" },
	{ .path = DMI_FOLDER "product_name", .start = "KVM" },
	{ .path = DMI_FOLDER "product_name", .start = "OpenStack" },
	{ .path = DMI_FOLDER "product_name", .start = "Google Compute Engine" },
	{ .path = DMI_FOLDER "product_name", .start = "Virtual Machine" },
	{ .path = DMI_FOLDER "product_name", .start = "Alibaba Cloud ECS" },
	{ .path = DMI_FOLDER "product_name", .start = "Apple Virtualization" },
};

bool discover_arm_guest(struct host *host)
{
	char text[128];

	/* Amazon's bare-metal instances have the same vendor as its guests, and a name such as c7g.metal. */
	host_read_text(host, text, sizeof text, DMI_FOLDER "product_name");
	if (strstr(text, ".metal"))
		return false;
	for (int i = 0; i < ARRAY_SIZE(signs); i++) {
		ssize_t length = host_read_text(host, text, sizeof text, "%s", signs[i].path);

		if (length > 0 && text_starts_with(text, signs[i].start))
			return true;
	}
	return false;
}
