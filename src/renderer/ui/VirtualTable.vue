<script setup lang="ts">
// A table of any size, which fetches and draws only the visible rows and columns. A `position` is an index in the
// sorted and filtered table. A `row` is an index in the dataset or file.
import { computed, shallowRef, useId, useTemplateRef, watch, watchEffect } from 'vue'
import { MAX_DISPLAYED_CHARACTERS } from '#core/explore/list-rows'
import { formatCount } from '#core/phrases'
import type { Cell } from '#core/table/table'
import { formatWithDigits } from './column-digits'
import { cellWidth } from './column-widths'
import CellEditor from './CellEditor.vue'
import FailureNotice from './FailureNotice.vue'
import { provideNames } from './names'
import NameText from './NameText.vue'
import { HEADER, useTableCursor } from './table-cursor'
import { GUTTER_WIDTH, useTableLayout } from './table-layout'
import { type RowLoader, type TableColumn, type TableSort, useTiles } from './virtual-table'

const NUMBER_OR_DATE = /^[−+-]?\d[\d,.:%e −+-]*$/

const props = withDefaults(
  defineProps<{
    label: string
    columns: TableColumn[]
    rowCount: number
    load: RowLoader
    headerHeight?: number
    /** The number of leading columns that stay in view while the others scroll. */
    pinned?: number
    /** What to say when there are no rows. */
    empty?: string
    isSelected?: (row: number) => boolean
    /** Receives the positions that a Shift-click selects, excluding `end`. If unset, Shift acts like Ctrl. */
    pickRange?: (start: number, end: number) => void
    /** If set, the cells of the columns that it accepts can be typed in. */
    isEditable?: (column: number) => boolean
  }>(),
  { headerHeight: 30, pinned: 0, empty: 'There are no rows.' }
)
const emit = defineEmits<{
  pick: [row: number, adding: boolean]
  edit: [row: number, column: number, text: string]
}>()
const sort = defineModel<TableSort | null>('sort', { default: null })

const viewport = useTemplateRef('viewport')
const layout = useTableLayout(viewport, props)
const cursor = useTableCursor(props, layout)
const tiles = useTiles(() => props.load)
const id = useId()
/** The position of the last pick without Shift, where a range starts. */
let rangeAnchor = 0

function indicesBetween([start, end]: [number, number]): number[] {
  return Array.from({ length: Math.max(0, end - start) }, (_, index) => start + index)
}

const drawnColumns = computed(() => {
  const pinnedColumns = indicesBetween([0, props.pinned])
  return [...new Set([...pinnedColumns, ...indicesBetween(layout.columnSpan)])]
})
const drawnRows = computed(() =>
  indicesBetween(layout.rowSpan).map((position) => ({
    position,
    row: rowAt(position),
    cells: drawnColumns.value.map((column) => {
      const cell = tiles.cellAt(position, column)
      return { column, cell, text: formatCell(cell, column) }
    })
  }))
)
const isCursor = (position: number, column: number): boolean =>
  position === cursor.position && column === cursor.column
const cellId = (position: number, column: number): string => `${id}-${position + 1}-${column}`
/** The id of the cursor's cell, for screen readers. Undefined while that cell is not rendered. */
const activeId = computed(() => {
  const isRowDrawn =
    cursor.position === HEADER || drawnRows.value.some(({ position }) => position === cursor.position)
  const isColumnDrawn = drawnColumns.value.includes(cursor.column)
  return isRowDrawn && isColumnDrawn ? cellId(cursor.position, cursor.column) : undefined
})

/**
 * Only the header controls in the cursor's column are in the tab order. Otherwise tabbing past a wide table would
 * take too long.
 */
const headerTabIndex = (column: number): number => (column === cursor.column ? 0 : -1)

/** The different texts in each drawn column. */
const drawnTexts = computed(() =>
  drawnColumns.value.map((column, at) => ({
    column: props.columns[column],
    texts: [...new Set(drawnRows.value.map(({ cells }) => cells[at].text))]
  }))
)
watch(
  drawnTexts,
  (drawn) =>
    layout.makeRoom(drawn.map(({ column, texts }) => [column.label, Math.max(0, ...texts.map(cellWidth))])),
  { immediate: true }
)
provideNames(() =>
  drawnTexts.value.flatMap(({ column, texts }) =>
    column.holdsNames ? [column.label, ...texts] : column.label
  )
)

watchEffect(() => tiles.show(layout.rowSpan, drawnColumns.value))
watch([() => sort.value?.column, () => sort.value?.descending, () => props.rowCount], () => {
  rangeAnchor = 0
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

/**
 * Returns the dataset row at a position. Any loaded tile that covers the position has it, so this tries the tiles at
 * the left and right edges of the view.
 */
function rowAt(position: number): number | undefined {
  const [firstColumn, endColumn] = layout.columnSpan
  return tiles.rowAt(position, firstColumn) ?? tiles.rowAt(position, endColumn - 1)
}

/** A cell is undefined while it loads, and null if its value is missing. */
function formatCell(cell: Cell | undefined, column: number): string {
  if (cell === undefined) return ''
  const { format, numeric, digits } = props.columns[column]
  if (format) return format(cell)
  if (cell === null) return '–'
  const columnDigits = numeric ? tiles.digitsAt(column) : undefined
  return columnDigits ? formatWithDigits(cell, columnDigits, digits) : String(cell)
}

/** A number that is partly scrolled out of view would read as another number, so an ellipsis stands in its place. */
function cutEdge(text: string, column: number): string | null {
  return NUMBER_OR_DATE.test(text) ? layout.edgeThrough(column) : null
}

/** The tooltip has a whole text, or a number's full digits unless the column has a format of its own. */
function cellTooltip(cell: Cell | undefined, column: number, text: string): string {
  if (cell === null) return 'Missing'
  return props.columns[column].format && typeof cell === 'number' ? text : String(cell ?? '')
}

/** Each click on a heading cycles through ascending, descending and unsorted. */
function sortBy(column: number): void {
  if (!props.columns[column].sortable) return
  if (sort.value?.column !== column) sort.value = { column, descending: false }
  else sort.value = sort.value.descending ? null : { column, descending: true }
}

function sortDirection(column: number): 'ascending' | 'descending' | undefined {
  if (sort.value?.column !== column) return undefined
  return sort.value.descending ? 'descending' : 'ascending'
}

function pick(position: number, event: MouseEvent | KeyboardEvent): void {
  cursor.position = position
  if (event.shiftKey && props.pickRange) {
    props.pickRange(Math.min(rangeAnchor, position), Math.max(rangeAnchor, position) + 1)
    return
  }
  rangeAnchor = position
  const row = rowAt(position)
  if (row !== undefined) emit('pick', row, event.ctrlKey || event.metaKey || event.shiftKey)
}

/** The cell that is being edited. `start` is the editor's initial text, and `old` is the cell's value as text. */
const editing = shallowRef<{
  position: number
  row: number
  column: number
  start: string
  old: string
} | null>(null)

/** Opens a cell for typing. Like a spreadsheet, a typed character replaces its text. */
function startEditing(position: number, column: number, typed?: string): boolean {
  const row = rowAt(position)
  const cell = tiles.cellAt(position, column)
  if (!props.isEditable?.(column) || row === undefined || cell === undefined) return false
  const old = String(cell ?? '')
  // A very long text arrives cut short, and must not be stored that way.
  const isCutShort = old.length > MAX_DISPLAYED_CHARACTERS
  editing.value = { position, row, column, old, start: typed ?? (isCutShort ? '' : old) }
  return true
}

function finishEditing(text: string | null): void {
  const edited = editing.value
  editing.value = null
  if (!edited) return
  const isUntouched = text === edited.old || (text === '' && edited.start === '')
  if (text !== null && !isUntouched) emit('edit', edited.row, edited.column, text)
}

function onKey(event: KeyboardEvent): void {
  const isShortcut = event.ctrlKey || event.metaKey || event.altKey
  const isTyping = event.key.length === 1 && event.key !== ' ' && !isShortcut
  if ((isTyping || event.key === 'F2') && cursor.position !== HEADER) {
    if (startEditing(cursor.position, cursor.column, isTyping ? event.key : undefined)) event.preventDefault()
    return
  }
  if (event.key === 'Enter' || event.key === ' ') {
    event.preventDefault()
    if (cursor.position === HEADER) sortBy(cursor.column)
    else pick(cursor.position, event)
    return
  }
  const wasHandled = cursor.press(event)
  if (wasHandled) event.preventDefault()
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
      :aria-readonly="!isEditable"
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
          <div class="gutter" role="columnheader" aria-colindex="1" :style="{ width: `${GUTTER_WIDTH}px` }">
            Row
          </div>
          <div
            v-for="column in drawnColumns"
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
            :aria-sort="sortDirection(column)"
            :style="layout.columnStyle(column)"
            @focusin="cursor.column = column"
          >
            <button
              v-if="columns[column].sortable"
              class="name"
              :tabindex="headerTabIndex(column)"
              :title="`Sort by ${columns[column].label}`"
              @click="sortBy(column)"
            >
              <NameText :name="columns[column].label" :title="undefined" />
              <span v-if="sortDirection(column)" aria-hidden="true">{{ sort?.descending ? '↓' : '↑' }}</span>
            </button>
            <div v-else class="name" :title="columns[column].label">
              <NameText :name="columns[column].label" :title="undefined" />
            </div>
            <slot name="header" :column="column" :tabindex="headerTabIndex(column)" />
            <div class="grip" aria-hidden="true" @pointerdown.prevent="startResize(column, $event)" />
          </div>
        </div>
        <div
          v-for="{ position, row, cells } in drawnRows"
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
          <div class="gutter" role="rowheader" aria-colindex="1" :style="{ width: `${GUTTER_WIDTH}px` }">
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
              highlighted: columns[column].highlighted,
              pinned: column < pinned,
              cursor: isCursor(position, column)
            }"
            :data-cut="cutEdge(text, column)"
            role="gridcell"
            :aria-colindex="column + 2"
            :style="layout.columnStyle(column)"
            :title="cellTooltip(cell, column, text)"
            @click="cursor.column = column"
            @dblclick="editing ?? startEditing(position, column)"
          >
            <CellEditor
              v-if="editing?.position === position && editing.column === column"
              :label="`${columns[column].label} in row ${formatCount(editing.row + 1)}`"
              :start="editing.start"
              :is-selected="editing.start === editing.old"
              @finish="finishEditing"
              @leave="viewport?.focus()"
            />
            <slot v-else name="cell" :column="column" :row="row" :cell="cell" :text="text">
              <NameText v-if="columns[column].holdsNames" :name="text" />
              <template v-else>{{ text }}</template>
            </slot>
          </div>
        </div>
      </div>
    </div>
    <p v-if="rowCount === 0" class="none muted" :style="{ top: `${headerHeight + 24}px` }">{{ empty }}</p>
  </div>
</template>

<style scoped src="./virtual-table.css"></style>
