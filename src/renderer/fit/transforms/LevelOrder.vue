<script setup lang="ts">
import { computed, nextTick } from 'vue'
import { formatCount } from '#core/phrases'
import { compareNames } from '#core/table/compare-names'
import { useQuery } from '../../bridge/use-request'
import { useDataset } from '../../state/dataset'
import FailureNotice from '../../ui/FailureNotice.vue'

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

async function move({ currentTarget }: Event, from: number, by: number): Promise<void> {
  const to = Math.max(0, Math.min(levels.value.length - 1, from + by))
  levels.value = levels.value.toSpliced(from, 1).toSpliced(to, 0, levels.value[from])
  // Moving a row in the page takes the focus from its button.
  await nextTick()
  ;(currentTarget as HTMLElement).focus()
}
</script>

<template>
  <FailureNotice :failure="request.failure" @retry="request.retry" />
  <ol class="scrolls" :aria-label="`Order of ${column}, the least first`">
    <li v-for="(level, index) in levels" :key="level" class="row">
      <span class="muted small figures">{{ index + 1 }}</span>
      <span class="truncate grow" :title="level">{{ level }}</span>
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
    A gap, or a level that is not listed, takes the middle place.
    <button v-if="unlisted.length > 0" class="link" @click="levels = [...levels, ...unlisted]">
      Add the other {{ formatCount(unlisted.length) }}
    </button>
  </p>
</template>

<style scoped>
ol {
  max-height: 200px;
  margin: 0;
  padding: 4px 8px;
  border: 1px solid var(--line);
  border-radius: var(--radius);
}
li {
  height: 24px;
}
li .link {
  width: 24px;
  height: 24px;
}
</style>
