/* The native half of Ipc.java. Handles and snapshots travel as longs. */
#include <jni.h>
#include <pcmtop.h>
#include <stdint.h>
#include <stdio.h>

static void *pointer(jlong number)
{
	return (void *)(intptr_t)number; /* NOLINT(performance-no-int-to-ptr): Java has no pointers */
}

static jlong throw_error(JNIEnv *env, const struct pcmtop_error *error)
{
	char message[sizeof error->cause + sizeof error->remedy];

	snprintf(message, sizeof message, "%s\n%s", error->cause, error->remedy);
	return (*env)->ThrowNew(env, (*env)->FindClass(env, "java/io/IOException"), message);
}

JNIEXPORT jlong JNICALL Java_Ipc_open(JNIEnv *env, jclass class, jstring metrics)
{
	const char *list = (*env)->GetStringUTFChars(env, metrics, NULL);
	struct pcmtop_error error;
	struct pcmtop *handle = pcmtop_open(PCMTOP_MACHINE, 0, list, &error);

	(void)class;
	(*env)->ReleaseStringUTFChars(env, metrics, list);
	return handle ? (intptr_t)handle : throw_error(env, &error);
}

JNIEXPORT jlong JNICALL Java_Ipc_take(JNIEnv *env, jclass class, jlong handle)
{
	struct pcmtop_error error;
	struct pcmtop_snapshot *snapshot = pcmtop_take(pointer(handle), &error);

	(void)class;
	return snapshot ? (intptr_t)snapshot : throw_error(env, &error);
}

JNIEXPORT jobject JNICALL Java_Ipc_get(JNIEnv *env, jclass class, jlong handle, jlong before, jlong after,
				       jstring metric)
{
	const char *key = (*env)->GetStringUTFChars(env, metric, NULL);
	struct pcmtop_error error;
	struct pcmtop_result result;
	int failed = pcmtop_get(pointer(handle), pointer(before), pointer(after), key, PCMTOP_SYSTEM, 0,
				&result, &error);

	(*env)->ReleaseStringUTFChars(env, metric, key);
	if (failed) {
		throw_error(env, &error);
		return NULL;
	}
	class = (*env)->FindClass(env, "Ipc$Result");
	return (*env)->NewObject(env, class,
				 (*env)->GetMethodID(env, class, "<init>", "(DILjava/lang/String;)V"),
				 result.value, result.state, (*env)->NewStringUTF(env, result.reason));
}

JNIEXPORT void JNICALL Java_Ipc_release(JNIEnv *env, jclass class, jlong snapshot)
{
	(void)env, (void)class;
	pcmtop_release(pointer(snapshot));
}

JNIEXPORT void JNICALL Java_Ipc_close(JNIEnv *env, jclass class, jlong handle)
{
	(void)env, (void)class;
	pcmtop_close(pointer(handle));
}
