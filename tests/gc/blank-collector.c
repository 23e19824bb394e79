/* A loadable collector whose descriptor is writable, so that a test can fill it in, well or ill. */
__attribute__((visibility("default"))) void *gc_loaded_collector[64];
