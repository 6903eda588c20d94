<script setup lang="ts">
// The columns that a new file has gained and lost, and which of them are only renamed.
import { computed } from 'vue'
import type { UpdatePreview } from '#contract/update'
import { formatCount, quoted, quotedList } from '#core/phrases'
import type { ColumnMapping } from '#core/predict/match-columns'
import type { UpdateMode } from '#core/update/modes'
import { namedChoices, orNone } from '../ui/choice'
import NoticeBox from '../ui/NoticeBox.vue'
import SelectBox from '../ui/SelectBox.vue'

const MOST_LISTED = 30

const props = defineProps<{ preview: UpdatePreview; mode: UpdateMode | null }>()
const emit = defineEmits<{ pair: [pairs: ColumnMapping] }>()

const likely = computed(() =>
  props.preview.missingColumns.flatMap(({ name, likely }) =>
    likely === null ? [] : [{ from: likely, to: name }]
  )
)
const suggestion = computed(() => {
  const [{ from, to }, ...others] = likely.value
  return others.length === 0
    ? `${quoted(to)} seems to have been renamed to ${quoted(from)}.`
    : `${formatCount(likely.value.length)} columns seem to have been renamed: ${likely.value
        .slice(0, 5)
        .map((rename) => `${quoted(rename.to)} to ${quoted(rename.from)}`)
        .join(', ')}${others.length > 4 ? ' …' : '.'}`
})
const pairings = computed(() =>
  [
    ...props.preview.renames.map(({ from, to }) => ({ name: to, column: from })),
    ...props.preview.missingColumns.map(({ name }) => ({ name, column: null }))
  ].sort((a, b) => a.name.localeCompare(b.name))
)
const none = computed(() =>
  props.mode === 'replace' ? '(none: the column goes)' : '(none: missing in the added rows)'
)
const added = computed(() => namedChoices(props.preview.addedColumns))

function pairLikely(): void {
  emit(
    'pair',
    likely.value.map(({ from, to }) => ({ name: to, column: from }))
  )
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
    <NoticeBox v-if="likely.length > 0" :message="suggestion">
      <button class="button small" @click="pairLikely">Pair them</button>
    </NoticeBox>
    <label v-for="{ name, column } in pairings.slice(0, MOST_LISTED)" :key="name" class="pairing gap-8">
      <span class="truncate" :title="name"
        ><b>{{ name }}</b> is read from</span
      >
      <SelectBox
        :model-value="column"
        :choices="orNone(none, column === null ? added : [...namedChoices([column]), ...added])"
        @update:model-value="emit('pair', [{ name, column: $event }])"
      />
    </label>
    <p v-if="pairings.length > MOST_LISTED" class="muted">
      and {{ formatCount(pairings.length - MOST_LISTED) }} more
    </p>
    <p v-if="preview.renames.length > 0" class="small muted">
      The dataset keeps its own names. Pairings are remembered for later files, and in Predict.
    </p>
    <p v-for="{ name, type } in preview.retyped.slice(0, MOST_LISTED)" :key="name">
      <b>{{ name }}</b> becomes {{ type === 'text' ? type : `a ${type}` }} in the whole dataset.
    </p>
    <p v-if="preview.addedColumns.length > 0">
      New: {{ quotedList(preview.addedColumns, 8)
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
