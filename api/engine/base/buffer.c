#include "engine/base/buffer.h"

#include "base/meter.h"

void wp_writer_free(wp_writer *writer)
{
    WP_ARRAY_FREE(&writer->bytes);
    wp_meter_give_back(writer->meter, writer->metered_bytes);
    writer->metered_bytes = 0;
    writer->fault = WP_WRITER_SOUND;
}

void wp_writer_rewind(wp_writer *writer, size_t length)
{
    writer->bytes.count = length;
    writer->fault = WP_WRITER_SOUND;
}

wp_text wp_writer_text(const wp_writer *writer)
{
    return (wp_text){writer->bytes.items ? writer->bytes.items : "", writer->bytes.count};
}
