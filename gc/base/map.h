/* The map, from 64-bit keys to pointers: a hash table with linear probing, at most half full.
 * A zeroed map is empty, and free(map.entries) ends one. This header is not installed.
 *
 * For a longer key, map its hash_bytes to a list of the values that share that hash. */
#ifndef USCHEME_BASE_MAP_H
#define USCHEME_BASE_MAP_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

struct map_entry {
    uint64_t key;
    void *value; /* NULL in a free entry */
};

struct map {
    struct map_entry *entries;
    size_t count, capacity; /* the capacity is 0 or a power of two */
};

/* One step of SplitMix64. Similar numbers give unrelated results, so it is a random source too. */
static inline uint64_t hash_number(uint64_t number) {
    number *= 0x9e3779b97f4a7c15;
    number = (number ^ number >> 30) * 0xbf58476d1ce4e5b9;
    number = (number ^ number >> 27) * 0x94d049bb133111eb;
    return number ^ number >> 31;
}

/* FNV-1a. */
static inline uint64_t hash_bytes(const void *bytes, size_t length) {
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < length; i++) {
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
    }
    return hash;
}

/* The entry that holds the key, or else the free one that would. */
static inline struct map_entry *map_probe(const struct map *map, uint64_t key) {
    size_t mask = map->capacity - 1;
    size_t i = hash_number(key) & mask;
    while (map->entries[i].value != NULL && map->entries[i].key != key) {
        i = (i + 1) & mask;
    }
    return &map->entries[i];
}

/* NULL if the key has no value. */
static inline void *map_get(const struct map *map, uint64_t key) {
    return map->capacity > 0 ? map_probe(map, key)->value : NULL;
}

static inline bool map_grow(struct map *map) {
    struct map larger = {.count = map->count, .capacity = map->capacity * 2};
    larger.capacity = larger.capacity > 0 ? larger.capacity : 16;
    larger.entries = calloc(larger.capacity, sizeof *larger.entries);
    if (larger.entries == NULL) {
        return false;
    }
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].value != NULL) {
            *map_probe(&larger, map->entries[i].key) = map->entries[i];
        }
    }
    free(map->entries);
    *map = larger;
    return true;
}

/* The value is not NULL. False, with nothing changed, if there is no memory. */
static inline bool map_try_put(struct map *map, uint64_t key, void *value) {
    if (2 * map->count >= map->capacity && !map_grow(map)) {
        return false;
    }
    struct map_entry *entry = map_probe(map, key);
    map->count += entry->value == NULL;
    *entry = (struct map_entry){key, value};
    return true;
}

#endif
