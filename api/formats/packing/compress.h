/* Compressing, to what inflate.h takes back. */
#pragma once

#include "wire/writer.h"

/* Each sets an empty writer to the data, or gives it a fault. */

/* As zstd, which suits a text that repeats itself. */
void wp_compress_repeats(wp_writer *data, wp_text text);

/* As gzip with Huffman codes alone. On noise, such as scattered walls, looking for repeats loses.
 */
void wp_compress_noise(wp_writer *data, wp_text text);
