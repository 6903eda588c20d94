<script setup lang="ts">
// The virtualised rows of the feature list. The list is a single tab stop: arrow keys move, Space ticks, and Shift
// ticks a range.
import { defaultRangeExtractor, type Range, useVirtualizer } from '@tanstack/vue-virtual'
import { computed, nextTick, ref, useTemplateRef } from 'vue'
import { formatPercent } from '#presentation/numbers'
import NameText from '../../ui/NameText.vue'

export interface FeatureRow {
  name: string
  ticked: boolean
  /** Why the column is excluded, or should be. */
  note: string | null
  /** The column's transforms in words, if it has any. */
  transform: string | null
  relevance: number | null
}

const ROW_HEIGHT = 24
const PAGE_ROWS = 6
const rowsMovedByKey: Partial<Record<string, number>> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: PAGE_ROWS,
  PageUp: -PAGE_ROWS,
  End: Infinity,
  Home: -Infinity
}

const props = defineProps<{
  count: number
  rowAt: (index: number) => FeatureRow
  /** The relevance that fills a row's bar. */
  fullBar: number
}>()
const emit = defineEmits<{ tick: [first: number, last: number, isTicked: boolean] }>()

const list = useTemplateRef('list')
const focused = ref(0)
const tabStop = computed(() => Math.min(focused.value, props.count - 1))
let lastTicked: number | null = null

const virtualizer = useVirtualizer(
  computed(() => {
    const tabStopIndex = tabStop.value
    return {
      count: props.count,
      getScrollElement: () => list.value,
      estimateSize: () => ROW_HEIGHT,
      overscan: 24,
      // Always render the row that is the tab stop, even when it is scrolled out of view.
      rangeExtractor: (range: Range) =>
        [...new Set([...defaultRangeExtractor(range), tabStopIndex])].sort((a, b) => a - b)
    }
  })
)
const rows = computed(() =>
  virtualizer.value
    .getVirtualItems()
    .filter(({ index }) => index < props.count)
    .map(({ index, start }) => ({ index, start, ...props.rowAt(index) }))
)

async function moveFocus(event: KeyboardEvent): Promise<void> {
  const step = rowsMovedByKey[event.key]
  if (step === undefined) return
  event.preventDefault()
  focused.value = Math.max(0, Math.min(props.count - 1, tabStop.value + step))
  await nextTick()
  list.value?.querySelector<HTMLElement>('[tabindex="0"]')?.focus()
}

function toggle({ shiftKey }: MouseEvent, index: number, isTicked: boolean): void {
  const from = shiftKey ? (lastTicked ?? index) : index
  lastTicked = index
  emit('tick', Math.min(from, index), Math.max(from, index), isTicked)
}

function hint({ note, transform, relevance }: FeatureRow): string {
  const parts: string[] = []
  if (note) parts.push(note)
  if (transform) parts.push(transform)
  if (relevance !== null) parts.push(describeRelevance(relevance))
  return parts.join('; ')
}

function describeRelevance(relevance: number): string {
  return relevance > 0
    ? `alone, it explains ${formatPercent(relevance, 0)} of the target’s variation`
    : 'alone, it explains no more than chance would'
}
</script>

<template>
  <div ref="list" class="list scrolls" tabindex="-1" @keydown="moveFocus">
    <div class="rows" role="list" :style="{ height: `${count * ROW_HEIGHT}px` }">
      <div
        v-for="row in rows"
        :key="row.name"
        role="listitem"
        :aria-setsize="count"
        :aria-posinset="row.index + 1"
        :style="{ top: `${row.start}px` }"
      >
        <label class="check" :title="`${row.name}\n${hint(row)}`">
          <input
            type="checkbox"
            :checked="row.ticked"
            :tabindex="row.index === tabStop ? 0 : -1"
            :aria-label="row.name"
            :aria-description="hint(row)"
            @focus="focused = row.index"
            @click="toggle($event, row.index, !row.ticked)"
          />
          <NameText class="grow" :name="row.name" :title="undefined" />
          <span v-if="row.transform" class="small muted flex-none" aria-hidden="true">ƒ</span>
          <span v-if="row.note" class="small muted flex-none">{{ row.note }}</span>
          <span v-else-if="row.relevance !== null" class="meter"
            ><span :style="{ width: `${(100 * row.relevance) / fullBar}%` }"
          /></span>
        </label>
      </div>
    </div>
  </div>
</template>

<style scoped>
/*
 * The list takes the height that the kernel's controls leave, and on a tall screen leaves room for the folded settings
 * too. The last row is half visible, to show that the list scrolls.
 */
.list {
  --room: max(min(100vh - 468px, 264px), 100vh - 560px);
  max-height: calc(round(down, var(--room) - 12px, 24px) + 12px);
  margin: 0 -4px;
}
.rows {
  position: relative;
}
.rows > div {
  position: absolute;
  right: 0;
  left: 0;
}
.check {
  height: 24px;
  padding: 0 4px;
  border-radius: 4px;
  user-select: none;
}
.check:hover {
  background: var(--canvas);
}
.check input {
  scroll-margin: 6px;
}
.meter {
  width: 44px;
}
</style>
