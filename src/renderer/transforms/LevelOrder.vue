<script setup lang="ts">
// Edits the order of a category's levels, by dragging or with buttons.
import { computed, nextTick, ref } from 'vue'
import { formatCount } from '#core/phrases'
import { compareNames } from '#core/table/compare-names'
import { useQuery } from '../bridge/use-request'
import { useDataset } from '../state/dataset'
import FailureNotice from '../ui/FailureNotice.vue'
import { provideNames } from '../ui/names'
import NameText from '../ui/NameText.vue'

const props = defineProps<{ column: string }>()
const levels = defineModel<string[]>({ required: true })
const dataset = useDataset()
provideNames(() => levels.value)

const request = useQuery(
  'data.levels',
  () => ({ versionId: dataset.value.versionId, column: props.column, text: '' }),
  {
    onResult() {
      // A new order starts with all the levels, sorted by name.
      if (levels.value.length === 0) levels.value = unlisted.value
    }
  }
)
const unlisted = computed((): string[] =>
  (request.value?.levels ?? [])
    .map(({ name }) => name)
    .filter((name) => !levels.value.includes(name))
    .sort(compareNames)
)

function moveLevel(from: number, to: number): void {
  if (from === to || to < 0 || to >= levels.value.length) return
  const level = levels.value[from]
  levels.value = levels.value.toSpliced(from, 1).toSpliced(to, 0, level)
}

/** The level that the pointer is dragging. */
const dragged = ref<string | null>(null)

function dragOver({ buttons }: PointerEvent, to: number): void {
  // The button may have been released outside the list.
  const isMainButtonDown = buttons === 1
  if (!isMainButtonDown) dragged.value = null
  if (dragged.value !== null) moveLevel(levels.value.indexOf(dragged.value), to)
}

async function nudge(event: Event, from: number, by: number): Promise<void> {
  const button = event.currentTarget as HTMLElement
  moveLevel(from, from + by)
  // Moving a row in the DOM makes its button lose the focus, so restore it.
  await nextTick()
  button.focus()
}
</script>

<template>
  <FailureNotice :failure="request.failure" @retry="request.retry" />
  <ol class="scrolls" :aria-label="`Order of ${column}, the lowest first`">
    <li
      v-for="(level, index) in levels"
      :key="level"
      class="row"
      :class="{ dragged: level === dragged }"
      @pointerdown="dragged = level"
      @pointerenter="dragOver($event, index)"
      @pointerup="dragged = null"
    >
      <span class="muted small figures">{{ index + 1 }}</span>
      <NameText class="grow" :name="level" />
      <button
        class="link"
        :aria-label="`Move ${level} up`"
        :aria-disabled="index === 0"
        @click="nudge($event, index, -1)"
      >
        ↑
      </button>
      <button
        class="link"
        :aria-label="`Move ${level} down`"
        :aria-disabled="index === levels.length - 1"
        @click="nudge($event, index, 1)"
      >
        ↓
      </button>
      <button
        class="link"
        :aria-label="`Leave ${level} out of the order`"
        @click="levels = levels.toSpliced(index, 1)"
      >
        ×
      </button>
    </li>
  </ol>
  <p class="small muted">
    Drag them into order, the lowest first. A missing value, or a level that is not listed, takes the middle
    place.
    <button v-if="unlisted.length > 0" class="link" @click="levels = [...levels, ...unlisted]">
      Add the other {{ formatCount(unlisted.length) }}
    </button>
  </p>
</template>

<style scoped>
ol {
  max-height: 250px;
  margin: 0;
  padding: 4px 8px;
  border: 1px solid var(--line);
  border-radius: var(--radius);
}
li {
  height: 24px;
  cursor: grab;
  user-select: none;
}
li.dragged {
  background: var(--accent-soft);
}
li .link {
  width: 24px;
  height: 24px;
}
</style>
