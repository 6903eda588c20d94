import { useResizeObserver } from '@vueuse/core'
import { computed, onActivated, reactive, type Ref, shallowRef } from 'vue'
import { CELL_PADDING, fitColumns } from './column-widths'
import { defineReactiveState } from './reactive-state'
import type { TableColumn } from './virtual-table'

// All lengths are in pixels.
const ROW_HEIGHT = 26
/** The width of the column of row numbers. */
export const GUTTER_WIDTH = 76
/**
 * Chromium cannot lay out an element much taller than this. A taller table uses this height and scales its scroll
 * position.
 */
const MAX_CONTENT_HEIGHT = 8_000_000
/** The extra rows and width drawn beyond each edge of the view, so that scrolling shows no blank areas. */
const OVERSCAN_ROWS = 8
const OVERSCAN_WIDTH = 150
/** The user cannot make a column narrower than this. */
const MIN_COLUMN_WIDTH = 72
/** The default header, the borders and a horizontal scroll bar take this much of a table's height. */
const FRAME_HEIGHT = 44

/** The CSS height at which a table shows this many rows without scrolling. */
export function heightForRows(rowCount: number): string {
  return `${FRAME_HEIGHT + ROW_HEIGHT * rowCount}px`
}

export interface TableShape {
  columns: TableColumn[]
  rowCount: number
  headerHeight: number
  pinned: number
}

/** Where a virtual table's rows and columns lie, and which of them are in view. */
export const useTableLayout = defineReactiveState(
  (viewport: Readonly<Ref<HTMLElement | null>>, shape: Readonly<TableShape>) => {
    const size = reactive({ width: 0, height: 0 })
    // A hidden table keeps its last size.
    useResizeObserver(viewport, ([{ target }]) => {
      if (target.clientWidth > 0)
        Object.assign(size, { width: target.clientWidth, height: target.clientHeight })
    })
    const scroll = reactive({ top: 0, left: 0 })
    /** Widths that the user set, by the column's label. */
    const widths = shallowRef(new Map<string, number>())

    /** The most room that each column's cells have needed, by its label. It never shrinks, to avoid jumps. */
    const contentWidths = shallowRef(new Map<string, number>())

    /** The left edge of each column, followed by the right edge of the last. */
    const edges = computed(() => {
      const fitted = fitColumns(shape.columns, contentWidths.value, size.width - GUTTER_WIDTH)
      const offsets = [0]
      for (const [column, { label }] of shape.columns.entries())
        offsets.push(offsets[column] + (widths.value.get(label) ?? fitted[column]))
      return offsets
    })
    const bodyHeight = computed(() => Math.max(0, size.height - shape.headerHeight))
    const fullHeight = computed(() => shape.rowCount * ROW_HEIGHT)
    /** The pixels of content per pixel of scrolling. It is 1 unless the table is taller than `MAX_CONTENT_HEIGHT`. */
    const stretch = computed(() =>
      fullHeight.value > MAX_CONTENT_HEIGHT
        ? (fullHeight.value - bodyHeight.value) / (MAX_CONTENT_HEIGHT - bodyHeight.value)
        : 1
    )
    /** The distance from the first row to the top of the view. */
    const offset = computed(() => Math.round(scroll.top * stretch.value))
    const pageRows = computed(() => Math.max(1, Math.floor(bodyHeight.value / ROW_HEIGHT)))

    // Each span gives the first index to draw, and the index after the last.
    const rowSpan = computed((): [number, number] => [
      Math.max(0, Math.floor(offset.value / ROW_HEIGHT) - OVERSCAN_ROWS),
      Math.min(shape.rowCount, Math.ceil((offset.value + bodyHeight.value) / ROW_HEIGHT) + OVERSCAN_ROWS)
    ])
    const columnSpan = computed((): [number, number] => {
      const firstEdgeInView = edges.value.findIndex((edge) => edge > scroll.left - OVERSCAN_WIDTH)
      const firstEdgeBeyond = edges.value.findIndex(
        (edge) => edge > scroll.left + size.width + OVERSCAN_WIDTH
      )
      return [Math.max(0, firstEdgeInView - 1), firstEdgeBeyond < 0 ? shape.columns.length : firstEdgeBeyond]
    })

    const contentStyle = computed(() => ({
      width: `${GUTTER_WIDTH + edges.value[shape.columns.length]}px`,
      height: `${shape.headerHeight + Math.min(fullHeight.value, MAX_CONTENT_HEIGHT)}px`
    }))
    const widthOf = (column: number): number => edges.value[column + 1] - edges.value[column]
    const columnStyle = (column: number): Record<string, string> => ({
      left: `${GUTTER_WIDTH + edges.value[column]}px`,
      width: `${widthOf(column)}px`
    })
    const rowStyle = (position: number): Record<string, string> => ({
      top: `${shape.headerHeight + position * ROW_HEIGHT - offset.value + scroll.top}px`,
      height: `${ROW_HEIGHT}px`
    })

    function readScroll(): void {
      if (viewport.value?.isConnected)
        Object.assign(scroll, { top: viewport.value.scrollTop, left: viewport.value.scrollLeft })
    }
    function scrollTo(position: Partial<typeof scroll>): void {
      viewport.value?.scrollTo(position)
      readScroll()
    }
    // The browser forgets the scroll position of a hidden tab.
    onActivated(() => scrollTo(scroll))

    /** The fraction of a pixel that the wheel has turned, but that could not be scrolled yet. */
    let wheelRemainder = 0
    /** Scales wheel events in a stretched table, where one notch would otherwise skip whole pages. */
    function onWheel(event: WheelEvent): void {
      if (event.ctrlKey || event.shiftKey) return
      event.preventDefault()
      const pixels = wheelRemainder + event.deltaY / stretch.value
      wheelRemainder = pixels % 1
      scrollTo({ top: scroll.top + Math.trunc(pixels), left: scroll.left + event.deltaX })
    }

    function revealRow(position: number): void {
      const top = position * ROW_HEIGHT
      const offsetToShowBottom = top + ROW_HEIGHT - bodyHeight.value
      if (top < offset.value) scrollTo({ top: Math.floor(top / stretch.value) })
      else if (offsetToShowBottom > offset.value)
        scrollTo({ top: Math.ceil(offsetToShowBottom / stretch.value) })
    }

    function revealColumn(column: number): void {
      if (column < shape.pinned) return
      // The column must end within the view. If it is too wide for that, its start is shown, beside the pinned columns.
      const minScroll = edges.value[column + 1] + GUTTER_WIDTH - size.width
      const maxScroll = edges.value[column] - edges.value[shape.pinned]
      scrollTo({ left: Math.min(maxScroll, Math.max(scroll.left, minScroll)) })
    }

    function resize(column: number, width: number): void {
      widths.value = new Map(widths.value).set(
        shape.columns[column].label,
        Math.max(MIN_COLUMN_WIDTH, Math.round(width))
      )
    }

    /** Widens the columns whose cells need more room than any before. */
    function makeRoom(needed: [label: string, width: number][]): void {
      const wider = needed.filter(([label, width]) => width > (contentWidths.value.get(label) ?? 0))
      if (wider.length > 0) contentWidths.value = new Map([...contentWidths.value, ...wider])
    }

    /** Says which edge of the view, if any, runs through the text of a column's cells. */
    function edgeThrough(column: number): 'left' | 'right' | null {
      if (column < shape.pinned) return null
      const { label, numeric } = shape.columns[column]
      const textWidth = Math.min(contentWidths.value.get(label) ?? 0, widthOf(column)) - 2 * CELL_PADDING
      const start = numeric
        ? edges.value[column + 1] - CELL_PADDING - textWidth
        : edges.value[column] + CELL_PADDING
      const isInText = (position: number): boolean => position > start && position < start + textWidth
      if (isInText(scroll.left + edges.value[shape.pinned])) return 'left'
      return isInText(scroll.left + size.width - GUTTER_WIDTH) ? 'right' : null
    }

    const listeners = computed(() => (stretch.value > 1 ? { wheel: onWheel } : {}))
    return {
      size,
      edges,
      rowSpan,
      columnSpan,
      pageRows,
      contentStyle,
      listeners,
      widthOf,
      columnStyle,
      rowStyle,
      readScroll,
      scrollTo,
      revealRow,
      revealColumn,
      resize,
      makeRoom,
      edgeThrough
    }
  }
)

export type TableLayout = ReturnType<typeof useTableLayout>
