<script setup lang="ts">
// The rows in view of a list of any length. It is one tab stop: arrows move, Space ticks, and Shift ticks a range.
import { defaultRangeExtractor, type Range, useVirtualizer } from '@tanstack/vue-virtual'
import { computed, nextTick, ref, useTemplateRef } from 'vue'
import { formatPercent } from '#presentation/numbers'
import NameText from '../../ui/NameText.vue'

export interface FeatureRow {
  name: string
  ticked: boolean
  /** Why it is, or had better be, left out. */
  note: string | null
  /** Its transforms in words, if it has any. */
  transform: string | null
  relevance: number | null
}

const ROW_HEIGHT = 24
const PAGE = 6

const props = defineProps<{ count: number; rowAt: (index: number) => FeatureRow; fullBar: number }>()
const emit = defineEmits<{ tick: [first: number, last: number, on: boolean] }>()

const list = useTemplateRef('list')
const focused = ref(0)
const current = computed(() => Math.min(focused.value, props.count - 1))
let lastTicked: number | null = null

const virtualizer = useVirtualizer(
  computed(() => {
    const kept = current.value
    return {
      count: props.count,
      getScrollElement: () => list.value,
      estimateSize: () => ROW_HEIGHT,
      overscan: 24,
      // The tab stop must stay in the page wherever the list is scrolled to.
      rangeExtractor: (range: Range) =>
        [...new Set([...defaultRangeExtractor(range), kept])].sort((a, b) => a - b)
    }
  })
)
const rows = computed(() =>
  virtualizer.value
    .getVirtualItems()
    .filter(({ index }) => index < props.count)
    .map(({ index, start }) => ({ index, start, ...props.rowAt(index) }))
)

async function move(event: KeyboardEvent): Promise<void> {
  const steps: Partial<Record<string, number>> = {
    ArrowDown: 1,
    ArrowUp: -1,
    PageDown: PAGE,
    PageUp: -PAGE,
    End: Infinity,
    Home: -Infinity
  }
  const step = steps[event.key]
  if (step === undefined) return
  event.preventDefault()
  focused.value = Math.max(0, Math.min(props.count - 1, current.value + step))
  await nextTick()
  list.value?.querySelector<HTMLElement>('[tabindex="0"]')?.focus()
}

function toggle({ shiftKey }: MouseEvent, index: number, on: boolean): void {
  const from = shiftKey ? (lastTicked ?? index) : index
  lastTicked = index
  emit('tick', Math.min(from, index), Math.max(from, index), on)
}

function hint({ note, transform, relevance }: FeatureRow): string {
  const words =
    relevance === null
      ? null
      : relevance > 0
        ? `alone, it explains ${formatPercent(relevance, 0)} of the target’s variation`
        : 'alone, it explains no more than chance would'
  return [note, transform, words].filter(Boolean).join('; ')
}
</script>

<template>
  <div ref="list" class="list scrolls" tabindex="-1" @keydown="move">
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
            :tabindex="row.index === current ? 0 : -1"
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
/* Half a row peeks out, to show that there are more. */
.list {
  max-height: clamp(108px, round(down, 100vh - 660px, 24px) + 12px, 324px);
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
