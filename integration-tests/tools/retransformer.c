/* A native agent that retransforms each class that ares has changed, from the moment that the driver is there. */
#define _GNU_SOURCE
#include <jvmti.h>
#include <stdlib.h>
#include <string.h>

static int has_begun;

static void retransform(jvmtiEnv *jvmti, jclass *classes, jint count) {
    if ((*jvmti)->RetransformClasses(jvmti, count, classes) != JVMTI_ERROR_NONE) abort();
}

static int is_changed_by_ares(jvmtiEnv *jvmti, jclass class) {
    jint entries, length;
    unsigned char *pool;
    jboolean is_modifiable;
    (*jvmti)->IsModifiableClass(jvmti, class, &is_modifiable);
    if (!is_modifiable || (*jvmti)->GetConstantPool(jvmti, class, &entries, &length, &pool) != JVMTI_ERROR_NONE) return 0;
    int is_changed = memmem(pool, length, "java/ares/", 10) != NULL;
    (*jvmti)->Deallocate(jvmti, pool);
    return is_changed;
}

static void JNICALL prepared(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jclass class) {
    char *name;
    (void) thread;
    (*jvmti)->GetClassSignature(jvmti, class, &name, NULL);
    if (strcmp(name, "Lares/harness/Driver;") == 0) {
        jint count, changed = 0;
        jclass *classes;
        has_begun = 1;
        (*jvmti)->GetLoadedClasses(jvmti, &count, &classes);
        (*jni)->EnsureLocalCapacity(jni, count + 32);
        for (jint i = 0; i < count; i++) {
            if (is_changed_by_ares(jvmti, classes[i])) classes[changed++] = classes[i];
        }
        if (changed == 0) abort();
        retransform(jvmti, classes, changed);
    } else if (has_begun && is_changed_by_ares(jvmti, class)) {
        retransform(jvmti, &class, 1);
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *) name);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    jvmtiEnv *jvmti;
    jvmtiCapabilities wanted = {.can_retransform_classes = 1, .can_get_constant_pool = 1};
    jvmtiEventCallbacks callbacks = {.ClassPrepare = prepared};
    (void) reserved;
    if ((*vm)->GetEnv(vm, (void **) &jvmti, JVMTI_VERSION_1_2) != JNI_OK) return JNI_ERR;
    /* The benchmark's measure of what any agent costs. */
    if (options != NULL && strcmp(options, "idle") == 0) return JNI_OK;
    return (*jvmti)->AddCapabilities(jvmti, &wanted) || (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks)
        || (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_CLASS_PREPARE, NULL);
}
