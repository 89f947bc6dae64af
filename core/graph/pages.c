#include "graph/pages.h"

static void destroy_page(void *object)
{
    const wp_node_page *page = object;
    for (size_t i = 0; i < WP_NODES_A_PAGE; i++) {
        wp_ref_release(page->lists[WP_FORWARD][i]);
        wp_ref_release(page->lists[WP_BACKWARD][i]);
    }
}

wp_node_page *wp_node_page_copy(const wp_node_page *old)
{
    wp_node_page *page = wp_ref_create(sizeof *page, destroy_page);
    if (!page) {
        return NULL;
    }
    page->extremes = old ? old->extremes : WP_NO_EXTREMES;
    for (size_t i = 0; i < WP_NODES_A_PAGE; i++) {
        page->points[i] = old ? old->points[i] : (wp_point){NAN, NAN};
        page->lists[WP_FORWARD][i] = old ? wp_ref_retain(old->lists[WP_FORWARD][i]) : NULL;
        page->lists[WP_BACKWARD][i] = old ? wp_ref_retain(old->lists[WP_BACKWARD][i]) : NULL;
    }
    return page;
}

void wp_node_page_sum_up(wp_node_page *page)
{
    wp_extremes sum = WP_NO_EXTREMES;
    for (size_t i = 0; i < WP_NODES_A_PAGE; i++) {
        const wp_edge_list *list = page->lists[WP_FORWARD][i];
        /* Adding 0 turns -0 into 0. Otherwise the sign of a zero extreme would depend on the
         * order of the nodes. */
        wp_point point = {page->points[i].x + 0.0, page->points[i].y + 0.0};
        sum.box = isnan(point.x) ? sum.box : wp_box_with(sum.box, point);
        sum.least_rate = list ? wp_min(sum.least_rate, list->least_rate) : sum.least_rate;
    }
    page->extremes = sum;
}

wp_extremes wp_pages_extremes(const wp_node_pages *pages)
{
    wp_extremes sum = WP_NO_EXTREMES;
    for (size_t i = 0; i < pages->count; i++) {
        sum = wp_extremes_of_both(sum, ((const wp_node_page *)pages->at[i])->extremes);
    }
    return sum;
}

size_t wp_edge_place(const wp_edge_list *list, uint32_t node)
{
    size_t place = 0;
    WP_LOWER_BOUND(place, wp_degree(list), list->edges[place].node < node);
    return place;
}

const wp_edge *wp_edge_to(const wp_edge_list *list, uint32_t node)
{
    size_t place = wp_edge_place(list, node);
    return place < wp_degree(list) && list->edges[place].node == node ? &list->edges[place] : NULL;
}

void wp_edge_list_sum_up(wp_edge_list *list, const wp_node_pages *pages, uint32_t node)
{
    wp_point from = wp_node_point(pages, node);
    list->least_rate = INFINITY;
    for (size_t i = 0; i < list->count; i++) {
        double length = wp_distance(from, wp_node_point(pages, list->edges[i].node));
        if (length > 0) {
            list->least_rate = wp_min(list->least_rate, list->edges[i].cost / length);
        }
    }
}
