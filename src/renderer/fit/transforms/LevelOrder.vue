<script setup lang="ts">
import { computed, nextTick, ref } from 'vue'
import { formatCount } from '#core/phrases'
import { compareNames } from '#core/table/compare-names'
import { useQuery } from '../../bridge/use-request'
import { useDataset } from '../../state/dataset'
import FailureNotice from '../../ui/FailureNotice.vue'
import NameText from '../../ui/NameText.vue'

const props = defineProps<{ column: string }>()
const levels = defineModel<string[]>({ required: true })
const dataset = useDataset()

const request = useQuery(
  'data.levels',
  () => ({ versionId: dataset.value.versionId, column: props.column, text: '' }),
  {
    onResult: () => levels.value.length === 0 && (levels.value = unlisted.value)
  }
)
const unlisted = computed((): string[] =>
  (request.value?.levels ?? [])
    .map(({ name }) => name)
    .filter((name) => !levels.value.includes(name))
    .sort(compareNames)
)

function place(from: number, to: number): void {
  if (from !== to && to in levels.value)
    levels.value = levels.value.toSpliced(from, 1).toSpliced(to, 0, levels.value[from])
}

/** The level that the pointer is dragging. */
const dragged = ref<string | null>(null)

function dragOver({ buttons }: PointerEvent, to: number): void {
  if (buttons !== 1) dragged.value = null
  if (dragged.value !== null) place(levels.value.indexOf(dragged.value), to)
}

async function move({ currentTarget }: Event, from: number, by: number): Promise<void> {
  place(from, from + by)
  // Moving a row in the page takes the focus from its button.
  await nextTick()
  ;(currentTarget as HTMLElement).focus()
}
</script>

<template>
  <FailureNotice :failure="request.failure" @retry="request.retry" />
  <ol class="scrolls" :aria-label="`Order of ${column}, the least first`">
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
        @click="move($event, index, -1)"
      >
        ↑
      </button>
      <button
        class="link"
        :aria-label="`Move ${level} down`"
        :aria-disabled="index === levels.length - 1"
        @click="move($event, index, 1)"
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
    Drag them into order, the least first. A gap, or a level that is not listed, takes the middle place.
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
