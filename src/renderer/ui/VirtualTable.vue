<script setup lang="ts">
// Any number of rows and columns, of which only those in view are fetched and drawn. Only the
// cursor's column has its header's controls in the tab order, or Tab would never leave a wide table.
import { computed, useId, useTemplateRef, watch, watchEffect } from 'vue'
import { formatCount } from '#core/phrases'
import type { Cell } from '#core/table/table'
import { withDigits } from './column-digits'
import FailureNotice from './FailureNotice.vue'
import NameText from './NameText.vue'
import { HEADER, useTableCursor } from './table-cursor'
import { GUTTER, useTableLayout } from './table-layout'
import { type RowLoader, type TableColumn, type TableSort, useTiles } from './virtual-table'

const props = withDefaults(
  defineProps<{
    label: string
    columns: TableColumn[]
    rowCount: number
    load: RowLoader
    headerHeight?: number
    /** So many of the first columns stay in view while the others scroll. */
    pinned?: number
    /** What to say when there are no rows. */
    empty?: string
    isSelected?: (row: number) => boolean
    /** Takes the positions that Shift picks. Without it, Shift adds one row as Ctrl does. */
    pickRange?: (from: number, before: number) => void
  }>(),
  { headerHeight: 30, pinned: 0, empty: 'There are no rows.' }
)
const emit = defineEmits<{ pick: [row: number, adding: boolean] }>()
const sort = defineModel<TableSort | null>('sort', { default: null })

const viewport = useTemplateRef('viewport')
const layout = useTableLayout(viewport, props)
const cursor = useTableCursor(props, layout)
const tiles = useTiles(() => props.load)
const id = useId()
/** The position of the last plain pick, where a range starts. */
let anchor = 0

const range = ([from, to]: [number, number]): number[] =>
  Array.from({ length: Math.max(0, to - from) }, (_, index) => from + index)
const shownColumns = computed(() => [...new Set([...range([0, props.pinned]), ...range(layout.columnSpan)])])
const shownRows = computed(() =>
  range(layout.rowSpan).map((position) => ({
    position,
    row: rowAt(position),
    cells: shownColumns.value.map((column) => {
      const cell = tiles.cellAt(position, column)
      return { column, cell, text: written(cell, column) }
    })
  }))
)
const isCursor = (position: number, column: number): boolean =>
  position === cursor.position && column === cursor.column
const cellId = (position: number, column: number): string => `${id}-${position + 1}-${column}`
const activeId = computed(() => {
  const drawn =
    cursor.position === HEADER || shownRows.value.some(({ position }) => position === cursor.position)
  return drawn && shownColumns.value.includes(cursor.column)
    ? cellId(cursor.position, cursor.column)
    : undefined
})

watchEffect(() => tiles.show(layout.rowSpan, shownColumns.value))
watch([() => sort.value?.column, () => sort.value?.descending, () => props.rowCount], () => {
  anchor = 0
  cursor.position = Math.min(cursor.position, 0)
  layout.scrollTo({ top: 0 })
})

defineExpose({
  goToColumn(column: number): void {
    if (column < 0) return
    layout.scrollTo({ left: layout.edges[column] })
    cursor.column = column
  }
})

function rowAt(position: number): number | undefined {
  return tiles.rowAt(position, layout.columnSpan[0]) ?? tiles.rowAt(position, layout.columnSpan[1] - 1)
}

function written(cell: Cell | undefined, column: number): string {
  if (cell === undefined) return ''
  const { format, numeric, digits } = props.columns[column]
  if (format || cell === null) return format?.(cell) ?? '–'
  const seen = numeric && tiles.digitsAt(column)
  return seen ? withDigits(cell, seen, digits) : String(cell)
}

function sortBy(column: number): void {
  if (!props.columns[column].sortable) return
  if (sort.value?.column !== column) sort.value = { column, descending: false }
  else sort.value = sort.value.descending ? null : { column, descending: true }
}

function sortedness(column: number): 'ascending' | 'descending' | undefined {
  return sort.value?.column === column ? (sort.value.descending ? 'descending' : 'ascending') : undefined
}

function pick(position: number, event: MouseEvent | KeyboardEvent): void {
  cursor.position = position
  if (event.shiftKey && props.pickRange)
    return props.pickRange(Math.min(anchor, position), Math.max(anchor, position) + 1)
  anchor = position
  const row = rowAt(position)
  if (row !== undefined) emit('pick', row, event.ctrlKey || event.metaKey || event.shiftKey)
}

function onKey(event: KeyboardEvent): void {
  const choosing = event.key === 'Enter' || event.key === ' '
  if (!choosing && !cursor.press(event)) return
  event.preventDefault()
  if (choosing && cursor.position === HEADER) sortBy(cursor.column)
  else if (choosing) pick(cursor.position, event)
}

function startResize(column: number, start: PointerEvent): void {
  const grip = start.target as HTMLElement
  const width = layout.widthOf(column)
  grip.setPointerCapture(start.pointerId)
  grip.onpointermove = ({ clientX }) => layout.resize(column, width + clientX - start.clientX)
  grip.onlostpointercapture = () => (grip.onpointermove = null)
}
</script>

<template>
  <div class="virtual stack grow gap-8">
    <FailureNotice :failure="tiles.state.failure" @retry="tiles.retry" />
    <div
      ref="viewport"
      class="viewport figures"
      role="grid"
      tabindex="0"
      aria-readonly="true"
      :aria-label="label"
      :aria-rowcount="rowCount + 1"
      :aria-colcount="columns.length + 1"
      :aria-multiselectable="isSelected ? true : undefined"
      :aria-activedescendant="activeId"
      v-on="layout.listeners"
      @scroll.passive="layout.readScroll"
      @keydown.self="onKey"
    >
      <div class="content" :style="layout.contentStyle">
        <div class="head" role="row" aria-rowindex="1" :style="{ height: `${headerHeight}px` }">
          <div class="gutter" role="columnheader" aria-colindex="1" :style="{ width: `${GUTTER}px` }">
            Row
          </div>
          <div
            v-for="column in shownColumns"
            :id="cellId(HEADER, column)"
            :key="column"
            class="heading"
            :class="{
              numeric: columns[column].numeric && !$slots.header,
              cursor: isCursor(HEADER, column),
              ruled: $slots.header,
              pinned: column < pinned
            }"
            role="columnheader"
            :aria-colindex="column + 2"
            :aria-sort="sortedness(column)"
            :style="layout.columnStyle(column)"
            @focusin="cursor.column = column"
          >
            <button
              v-if="columns[column].sortable"
              class="name"
              :tabindex="column === cursor.column ? 0 : -1"
              :title="`Sort by ${columns[column].label}`"
              @click="sortBy(column)"
            >
              <NameText :name="columns[column].label" :title="undefined" />
              <span v-if="sortedness(column)" aria-hidden="true">{{ sort?.descending ? '↓' : '↑' }}</span>
            </button>
            <div v-else class="name" :title="columns[column].label">
              <NameText :name="columns[column].label" :title="undefined" />
            </div>
            <slot name="header" :column="column" :tabindex="column === cursor.column ? 0 : -1" />
            <div class="grip" aria-hidden="true" @pointerdown.prevent="startResize(column, $event)" />
          </div>
        </div>
        <div
          v-for="{ position, row, cells } in shownRows"
          :key="position"
          class="line"
          :class="{ pickable: isSelected }"
          role="row"
          :aria-rowindex="position + 2"
          :aria-selected="isSelected && row !== undefined ? isSelected(row) : undefined"
          :style="layout.rowStyle(position)"
          @mousedown.shift.prevent
          @click="pick(position, $event)"
        >
          <div class="gutter" role="rowheader" aria-colindex="1" :style="{ width: `${GUTTER}px` }">
            {{ row === undefined ? '…' : formatCount(row + 1) }}
          </div>
          <div
            v-for="{ column, cell, text } in cells"
            :id="cellId(position, column)"
            :key="column"
            class="cell truncate"
            :class="{
              numeric: columns[column].numeric,
              muted: cell === null,
              pinned: column < pinned,
              cursor: isCursor(position, column)
            }"
            role="gridcell"
            :aria-colindex="column + 2"
            :style="layout.columnStyle(column)"
            :title="cell === null ? 'A gap' : columns[column].format ? text : String(cell ?? '')"
            @click="cursor.column = column"
          >
            <slot name="cell" :column="column" :row="row" :cell="cell" :text="text">{{ text }}</slot>
          </div>
        </div>
      </div>
    </div>
    <p v-if="rowCount === 0" class="none muted" :style="{ top: `${headerHeight + 24}px` }">{{ empty }}</p>
  </div>
</template>

<style scoped src="./virtual-table.css"></style>
