import { useResizeObserver } from '@vueuse/core'
import { computed, onActivated, reactive, type Ref, shallowRef } from 'vue'
import { defineReactiveState } from './reactive-state'
import type { TableColumn } from './virtual-table'

const ROW_HEIGHT = 26
export const GUTTER = 76
/** Chromium cannot lay out much more than this, so a longer table scrolls in proportion. */
const TALLEST = 8_000_000
const SPARE_ROWS = 8
const SPARE_WIDTH = 150
const NARROWEST = 72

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

    const edges = computed(() => {
      const lefts = [0]
      const chosen = widths.value
      for (const { label, width } of shape.columns) {
        lefts.push(
          lefts[lefts.length - 1] +
            (chosen.get(label) ?? width ?? Math.min(240, Math.max(104, label.length * 7.5 + 34)))
        )
      }
      return lefts
    })
    const bodyHeight = computed(() => Math.max(0, size.height - shape.headerHeight))
    const fullHeight = computed(() => shape.rowCount * ROW_HEIGHT)
    /** Pixels of rows for each pixel of the scroll bar. */
    const stretch = computed(() =>
      fullHeight.value > TALLEST ? (fullHeight.value - bodyHeight.value) / (TALLEST - bodyHeight.value) : 1
    )
    const offset = computed(() => Math.round(scroll.top * stretch.value))
    const pageRows = computed(() => Math.max(1, Math.floor(bodyHeight.value / ROW_HEIGHT)))

    const rowSpan = computed((): [number, number] => [
      Math.max(0, Math.floor(offset.value / ROW_HEIGHT) - SPARE_ROWS),
      Math.min(shape.rowCount, Math.ceil((offset.value + bodyHeight.value) / ROW_HEIGHT) + SPARE_ROWS)
    ])
    const columnSpan = computed((): [number, number] => {
      const past = edges.value.findIndex((left) => left > scroll.left + size.width + SPARE_WIDTH)
      return [
        Math.max(0, edges.value.findIndex((left) => left > scroll.left - SPARE_WIDTH) - 1),
        past < 0 ? shape.columns.length : past
      ]
    })

    const contentStyle = computed(() => ({
      width: `${GUTTER + edges.value[shape.columns.length]}px`,
      height: `${shape.headerHeight + Math.min(fullHeight.value, TALLEST)}px`
    }))
    const widthOf = (column: number): number => edges.value[column + 1] - edges.value[column]
    const columnStyle = (column: number): Record<string, string> => ({
      left: `${GUTTER + edges.value[column]}px`,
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
    function scrollTo(place: Partial<typeof scroll>): void {
      viewport.value?.scrollTo(place)
      readScroll()
    }
    onActivated(() => scrollTo(scroll))

    let wheelRest = 0
    /** Left to itself, one notch of the wheel would skip whole pages of a stretched table. */
    function onWheel(event: WheelEvent): void {
      if (event.ctrlKey || event.shiftKey) return
      event.preventDefault()
      const pixels = wheelRest + event.deltaY / stretch.value
      wheelRest = pixels % 1
      scrollTo({ top: scroll.top + Math.trunc(pixels), left: scroll.left + event.deltaX })
    }

    function revealRow(position: number): void {
      const top = position * ROW_HEIGHT
      const lowest = top + ROW_HEIGHT - bodyHeight.value
      if (top < offset.value) scrollTo({ top: Math.floor(top / stretch.value) })
      else if (lowest > offset.value) scrollTo({ top: Math.ceil(lowest / stretch.value) })
    }

    function revealColumn(column: number): void {
      if (column < shape.pinned) return
      scrollTo({
        left: Math.min(
          edges.value[column] - edges.value[shape.pinned],
          Math.max(scroll.left, edges.value[column + 1] + GUTTER - size.width)
        )
      })
    }

    function resize(column: number, width: number): void {
      widths.value = new Map(widths.value).set(
        shape.columns[column].label,
        Math.max(NARROWEST, Math.round(width))
      )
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
      resize
    }
  }
)

export type TableLayout = ReturnType<typeof useTableLayout>
