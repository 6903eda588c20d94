<script setup lang="ts">
// Any number of rows and columns, of which only those in view are fetched and drawn.
import { computed, onActivated, reactive, ref, useId, useTemplateRef, watch, watchEffect } from 'vue'
import type { Cell } from '#core/table/table'
import { formatCount } from '#contract/wording'
import NoticeBox from './NoticeBox.vue'
import { useSize } from './use-size'
import { type RowLoader, type TableColumn, type TableSort, useTiles } from './virtual-table'

const props = withDefaults(
  defineProps<{
    label: string
    columns: TableColumn[]
    rowCount: number
    load: RowLoader
    headerHeight?: number
    isSelected?: (row: number) => boolean
  }>(),
  { headerHeight: 30 }
)
const emit = defineEmits<{ pick: [row: number, adding: boolean] }>()
const sort = defineModel<TableSort | null>('sort', { default: null })

const ROW_HEIGHT = 26
const GUTTER = 76
/** Chromium cannot lay out much more than this, so a longer table scrolls in proportion. */
const TALLEST = 10_000_000

const viewport = useTemplateRef('viewport')
const size = useSize(viewport)
const scroll = reactive({ top: 0, left: 0 })
const tiles = useTiles(() => props.load)
const cursor = ref(0)
const id = useId()

const edges = computed(() => {
  const lefts = [0]
  for (const { label, width } of props.columns)
    lefts.push(lefts[lefts.length - 1] + (width ?? Math.min(240, Math.max(104, label.length * 7.5 + 34))))
  return lefts
})
const bodyHeight = computed(() => Math.max(0, size.height - props.headerHeight))
const fullHeight = computed(() => props.rowCount * ROW_HEIGHT)
const stretch = computed(() =>
  fullHeight.value > TALLEST ? (fullHeight.value - bodyHeight.value) / (TALLEST - bodyHeight.value) : 1
)
const offset = computed(() => scroll.top * stretch.value)

const range = (from: number, to: number): number[] =>
  Array.from({ length: Math.max(0, to - from) }, (_, index) => from + index)
const rowSpan = computed((): [number, number] => [
  Math.max(0, Math.floor(offset.value / ROW_HEIGHT) - 8),
  Math.min(props.rowCount, Math.ceil((offset.value + bodyHeight.value) / ROW_HEIGHT) + 8)
])
const columnSpan = computed((): [number, number] => {
  const past = edges.value.findIndex((left) => left > scroll.left + size.width + 150)
  return [
    Math.max(0, edges.value.findIndex((left) => left > scroll.left - 150) - 1),
    past < 0 ? props.columns.length : past
  ]
})
const shownColumns = computed(() => range(...columnSpan.value))
const shownRows = computed(() =>
  range(...rowSpan.value).map((position) => ({ position, row: tiles.rowAt(position, columnSpan.value[0]) }))
)
watchEffect(() => tiles.show(rowSpan.value, columnSpan.value))

function readScroll(): void {
  Object.assign(scroll, { top: viewport.value?.scrollTop, left: viewport.value?.scrollLeft })
}
onActivated(() => viewport.value?.scrollTo(scroll))
watch([sort, () => props.rowCount], () => moveCursor(0))

function place(column: number): Record<string, string> {
  return {
    left: `${GUTTER + edges.value[column]}px`,
    width: `${edges.value[column + 1] - edges.value[column]}px`
  }
}

function written(cell: Cell | undefined, column: number): string {
  if (cell === undefined) return ''
  return props.columns[column].format?.(cell) ?? (cell === null ? '–' : String(cell))
}

function sortBy(column: number): void {
  if (sort.value?.column !== column) sort.value = { column, descending: false }
  else sort.value = sort.value.descending ? null : { column, descending: true }
}

function sortedness(column: number): 'ascending' | 'descending' | undefined {
  return sort.value?.column === column ? (sort.value.descending ? 'descending' : 'ascending') : undefined
}

function moveCursor(position: number): void {
  cursor.value = Math.max(0, Math.min(props.rowCount - 1, position))
  const top = cursor.value * ROW_HEIGHT
  const wanted = Math.min(top, Math.max(offset.value, top + ROW_HEIGHT - bodyHeight.value))
  viewport.value?.scrollTo({ top: wanted / stretch.value })
}

function pick(position: number, event: MouseEvent | KeyboardEvent): void {
  cursor.value = position
  const row = tiles.rowAt(position, columnSpan.value[0])
  if (row !== undefined) emit('pick', row, event.ctrlKey || event.metaKey || event.shiftKey)
}

function onKey(event: KeyboardEvent): void {
  const page = Math.floor(bodyHeight.value / ROW_HEIGHT)
  const moves: Record<string, number> = {
    ArrowDown: 1,
    ArrowUp: -1,
    PageDown: page,
    PageUp: -page,
    Home: -Infinity,
    End: Infinity
  }
  if (event.key in moves) moveCursor(cursor.value + moves[event.key])
  else if (event.key === 'Enter' || event.key === ' ') pick(cursor.value, event)
  else return
  event.preventDefault()
}
</script>

<template>
  <div class="virtual">
    <NoticeBox v-if="tiles.state.failure" tone="error" :message="tiles.state.failure">
      <button class="button small" @click="tiles.retry()">Try again</button>
    </NoticeBox>
    <div
      ref="viewport"
      class="viewport figures"
      role="grid"
      tabindex="0"
      :aria-label="label"
      :aria-rowcount="rowCount + 1"
      :aria-colcount="columns.length + 1"
      :aria-multiselectable="isSelected ? true : undefined"
      :aria-activedescendant="cursor >= rowSpan[0] && cursor < rowSpan[1] ? `${id}-${cursor}` : undefined"
      @scroll.passive="readScroll"
      @keydown.self="onKey"
    >
      <div
        class="sheet"
        :style="{
          width: `${GUTTER + edges[columns.length]}px`,
          height: `${headerHeight + Math.min(fullHeight, TALLEST)}px`
        }"
      >
        <div class="head" role="row" aria-rowindex="1" :style="{ height: `${headerHeight}px` }">
          <div class="gutter" role="columnheader" aria-colindex="1" :style="{ width: `${GUTTER}px` }">
            Row
          </div>
          <div
            v-for="column in shownColumns"
            :key="column"
            class="heading"
            :class="{ numeric: columns[column].numeric }"
            role="columnheader"
            :aria-colindex="column + 2"
            :aria-sort="sortedness(column)"
            :style="place(column)"
          >
            <button
              v-if="columns[column].sortable"
              class="name"
              :title="`Sort by ${columns[column].label}`"
              @click="sortBy(column)"
            >
              <span class="truncate">{{ columns[column].label }}</span>
              <span v-if="sortedness(column)" aria-hidden="true">{{ sort?.descending ? '↓' : '↑' }}</span>
            </button>
            <div v-else class="name" :title="columns[column].label">
              <span class="truncate">{{ columns[column].label }}</span>
            </div>
            <slot name="header" :column="column" />
          </div>
        </div>
        <div
          v-for="{ position, row } in shownRows"
          :id="`${id}-${position}`"
          :key="position"
          class="line"
          :class="{ cursor: position === cursor, pickable: isSelected }"
          role="row"
          :aria-rowindex="position + 2"
          :aria-selected="isSelected && row !== undefined ? isSelected(row) : undefined"
          :style="{
            top: `${headerHeight + position * ROW_HEIGHT - offset + scroll.top}px`,
            height: `${ROW_HEIGHT}px`
          }"
          @click="pick(position, $event)"
        >
          <div class="gutter" role="rowheader" aria-colindex="1" :style="{ width: `${GUTTER}px` }">
            {{ row === undefined ? '…' : formatCount(row + 1) }}
          </div>
          <div
            v-for="column in shownColumns"
            :key="column"
            class="cell truncate"
            :class="{ numeric: columns[column].numeric, muted: tiles.cellAt(position, column) === null }"
            role="gridcell"
            :aria-colindex="column + 2"
            :style="place(column)"
            :title="written(tiles.cellAt(position, column), column)"
          >
            <slot
              name="cell"
              :column="column"
              :row="row"
              :cell="tiles.cellAt(position, column)"
              :text="written(tiles.cellAt(position, column), column)"
            >
              {{ written(tiles.cellAt(position, column), column) }}
            </slot>
          </div>
        </div>
      </div>
    </div>
  </div>
</template>

<style scoped src="./virtual-table.css"></style>
