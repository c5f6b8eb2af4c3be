import java.io.IOException;

/** Prints the machine's IPC over one second, through JNI. The native half is ipc_jni.c. */
public final class Ipc {
    static {
        System.loadLibrary("ipc_jni");
    }

    static final int MEASURED = 0, MISSING = 8;

    static final class Result {
        final double value;
        final int state;
        final String reason;

        Result(double value, int state, String reason) {
            this.value = value;
            this.state = state;
            this.reason = reason;
        }
    }

    static native long open(String metrics) throws IOException;
    static native long take(long handle) throws IOException;
    static native Result get(long handle, long before, long after, String metric) throws IOException;
    static native void release(long snapshot);
    static native void close(long handle);

    public static void main(String[] arguments) throws InterruptedException {
        long machine = 0, before = 0, after = 0;
        int status = 1;
        try {
            machine = open("ipc");
            before = take(machine);
            Thread.sleep(1000); // your work goes here
            after = take(machine);
            Result ipc = get(machine, before, after, "ipc");
            if (ipc.state == MISSING) {
                System.err.println("IPC is missing: " + ipc.reason);
            } else {
                System.out.printf("IPC %.3f%s%n", ipc.value, ipc.state == MEASURED ? "" : " (approximate)");
                status = 0;
            }
        } catch (IOException error) {
            System.err.println(error.getMessage());
        } finally {
            release(before);
            release(after);
            close(machine);
        }
        System.exit(status);
    }
}
