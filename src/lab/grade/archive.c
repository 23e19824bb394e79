/* Opens zip and tar archives. */
#include "lab/grade/course.h"

#ifdef WITH_LIBARCHIVE
#include <archive.h>
#include <archive_entry.h>
#endif

/* The last two are not opened, but their senders should hear so. */
size_t archive_stem(const char *name) {
    static const char *const suffixes[] = {".zip",     ".tar",    ".tar.gz", ".tgz",
                                           ".tar.bz2", ".tar.xz", ".7z",     ".rar"};
    size_t length = strlen(name);
    for (size_t i = 0; i < sizeof suffixes / sizeof *suffixes; i++) {
        size_t suffix = strlen(suffixes[i]);
        if (length > suffix && strcasecmp(name + length - suffix, suffixes[i]) == 0) {
            return length - suffix;
        }
    }
    return 0;
}

#ifdef WITH_LIBARCHIVE

static char *complaint(struct archive *archive) {
    const char *text = archive_error_string(archive);
    return lab_format("%s", text != NULL ? text : "it is damaged");
}

/* libarchive writes no more of a file than its entry declares, so the quota can go by that. */
static char *unpack_entry(struct archive *archive, struct archive_entry *entry, const char *folder,
                          struct quota *quota) {
    enum { SAFELY = ARCHIVE_EXTRACT_SECURE_NODOTDOT | ARCHIVE_EXTRACT_SECURE_SYMLINKS };
    int64_t size = archive_entry_size(entry);
    if (size > quota->most_bytes - quota->bytes || ++quota->entries > quota->most_entries) {
        return lab_format("it passes the limit of %" PRId64 " MiB or %" PRId64 " files",
                          quota->most_bytes >> 20, quota->most_entries);
    }
    quota->bytes += size;
    bool is_folder = archive_entry_filetype(entry) == AE_IFDIR; /* an empty one may be a student */
    if (!is_folder &&
        (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry))) {
        return NULL;
    }
    const char *name = archive_entry_pathname(entry);
    scoped char *path = lab_format("%s/%s", folder, name != NULL ? name : "unnamed");
    archive_entry_set_pathname(entry, path);
    archive_entry_set_perm(entry, S_IRWXU);
    return archive_read_extract(archive, entry, SAFELY) == ARCHIVE_OK ? NULL : complaint(archive);
}

char *archive_unpack(const char *path, const char *folder, struct quota *quota) {
    enum { BLOCK_BYTES = 1 << 16 };
    text_use_utf8();
    struct archive *archive = checked(archive_read_new());
    archive_read_support_format_zip_seekable(archive); /* a streamed entry may declare no size */
    archive_read_support_format_tar(archive);
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    char *reason = NULL;
    int status = archive_read_open_filename(archive, path, BLOCK_BYTES);
    while (reason == NULL && status != ARCHIVE_EOF) {
        struct archive_entry *entry = NULL;
        status = status >= ARCHIVE_WARN ? archive_read_next_header(archive, &entry) : status;
        if (status == ARCHIVE_OK || status == ARCHIVE_WARN) {
            reason = unpack_entry(archive, entry, folder, quota);
        } else if (status != ARCHIVE_EOF) {
            reason = complaint(archive);
        }
    }
    archive_read_free(archive);
    return reason;
}

#else

char *archive_unpack(const char *path, const char *folder, struct quota *quota) {
    (void)path, (void)folder, (void)quota;
    return lab_format("this lab was built without libarchive, so unpack it first");
}

#endif
