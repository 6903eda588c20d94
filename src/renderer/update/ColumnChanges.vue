<script setup lang="ts">
// Shows the columns that a new file adds or lacks, and lets the user pair renamed columns.
import { computed } from 'vue'
import type { UpdatePreview } from '#contract/update'
import { formatCount, quotedApart, quotedList } from '#core/phrases'
import type { ColumnMapping } from '#core/predict/match-columns'
import type { UpdateMode } from '#core/update/modes'
import { type Choice, namedChoices, orNone } from '../ui/choice'
import NoticeBox from '../ui/NoticeBox.vue'
import SelectBox from '../ui/SelectBox.vue'

const MAX_LISTED = 30
const MAX_RENAMES_NAMED = 5
const MAX_ADDED_NAMED = 8

const props = defineProps<{ preview: UpdatePreview; mode: UpdateMode | null }>()
const emit = defineEmits<{ pair: [pairs: ColumnMapping] }>()

/** Probable renames. Each pairs a dataset column that the file lacks with a new column of the file. */
const likelyPairs = computed(() =>
  props.preview.missingColumns.flatMap(({ name, likely }) =>
    likely === null ? [] : [{ name, column: likely }]
  )
)
const suggestion = computed(() => {
  const pairs = likelyPairs.value
  const named = pairs.slice(0, MAX_RENAMES_NAMED).map(({ name, column }) => quotedApart([name, column]))
  if (pairs.length === 1) return `${named[0][0]} seems to have been renamed to ${named[0][1]}.`
  const examples = named.map(([from, to]) => `${from} to ${to}`)
  const ending = pairs.length > MAX_RENAMES_NAMED ? ' …' : '.'
  return `${formatCount(pairs.length)} columns seem to have been renamed: ${examples.join(', ')}${ending}`
})
const pairings = computed(() => {
  const paired = props.preview.renames.map(({ from, to }) => ({ name: to, column: from }))
  const unpaired = props.preview.missingColumns.map(({ name }) => ({ name, column: null }))
  return [...paired, ...unpaired].sort((a, b) => a.name.localeCompare(b.name))
})
const addedChoices = computed(() => namedChoices(props.preview.addedColumns))

/** The possible sources of a dataset column: the file column that it is paired with, any new column, or none. */
function sourceChoices(column: string | null): Choice<string | null>[] {
  const noneLabel = props.mode === 'replace' ? '(none: the column goes)' : '(none: missing in the added rows)'
  const present = column === null ? [] : namedChoices([column])
  return orNone(noneLabel, [...present, ...addedChoices.value])
}
</script>

<template>
  <section class="stack gap-6" aria-label="Columns">
    <h3>
      Columns<span
        v-if="pairings.length + preview.addedColumns.length + preview.retyped.length === 0"
        class="muted"
      >
        · no change</span
      >
    </h3>
    <NoticeBox v-if="likelyPairs.length > 0" :message="suggestion">
      <button class="button small" @click="emit('pair', likelyPairs)">Pair them</button>
    </NoticeBox>
    <label v-for="{ name, column } in pairings.slice(0, MAX_LISTED)" :key="name" class="pairing gap-8">
      <span class="breaks"><b>{{ name }}</b> is read from</span>
      <SelectBox
        :model-value="column"
        :choices="sourceChoices(column)"
        @update:model-value="emit('pair', [{ name, column: $event }])"
      />
    </label>
    <p v-if="pairings.length > MAX_LISTED" class="muted">
      and {{ formatCount(pairings.length - MAX_LISTED) }} more
    </p>
    <p v-if="preview.renames.length > 0" class="small muted">
      The dataset keeps its own names. Pairings are remembered for later files, and in Predict.
    </p>
    <p v-for="{ name, type } in preview.retyped.slice(0, MAX_LISTED)" :key="name">
      <b>{{ name }}</b> becomes {{ type === 'text' ? type : `a ${type}` }} in the whole dataset.
    </p>
    <p v-if="preview.addedColumns.length > 0">
      New: {{ quotedList(preview.addedColumns, MAX_ADDED_NAMED)
      }}<span v-if="mode === 'add'" class="muted">, missing in the earlier rows</span>.
    </p>
  </section>
</template>

<style scoped>
.pairing {
  display: grid;
  grid-template-columns: minmax(0, 260px) minmax(0, 260px);
  align-items: center;
}
</style>
