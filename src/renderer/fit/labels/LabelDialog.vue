<script setup lang="ts">
// Shows the rows that the model most needs, one at a time, and takes their labels. After each round it fits again.
import { useDebounceFn } from '@vueuse/core'
import { computed, onBeforeUnmount, ref, shallowRef, useId, useTemplateRef, watch } from 'vue'
import type { RowToLabel } from '#contract/labels'
import type { ModelSummary } from '#contract/models'
import { ROWS_IN_A_ROUND } from '#core/labels/choose-rows'
import { counted, formatCount } from '#core/phrases'
import { describeOutcome } from '#presentation/goal'
import { useRequest } from '../../bridge/use-request'
import { classNames } from '../../model-state/classes'
import { useFit } from '../../model-state/use-fit'
import { useDataset } from '../../state/dataset'
import FailureNotice from '../../ui/FailureNotice.vue'
import ModalDialog from '../../ui/ModalDialog.vue'
import { useScores } from '../performance/use-scores'
import RowCells from './RowCells.vue'
import { refitOnLabels, storeLabels } from './store-labels'

const MAX_NUMBERED_CLASSES = 9
const STORE_AFTER_MILLISECONDS = 2000

const props = defineProps<{ model: ModelSummary }>()
defineEmits<{ close: [] }>()

const dataset = useDataset()
const fit = useFit()
const { displayed, leadingTestSet } = useScores()
const listId = useId()
const card = useTemplateRef('card')
const column = props.model.fittedTarget.name

const round = shallowRef<RowToLabel[] | null>(null)
const position = ref(0)
const labelledCount = ref(0)
const typed = ref('')
/** The answer for each row so far. The empty text stands for a skipped row. */
const answers = new Map<number, string>()
const unstoredRows = new Set<number>()
const nextRows = useRequest('labels.next')

const current = computed(() => round.value?.at(position.value))
const classes = computed(() => classNames(props.model))
/** The classes for the keys 1 to 9. If there are more than nine, these are the likeliest for the current row. */
const numberedClasses = computed(() =>
  classes.value.length <= MAX_NUMBERED_CLASSES
    ? classes.value
    : (current.value?.likeliest.slice(0, MAX_NUMBERED_CLASSES) ?? [])
)
const score = computed(() => {
  const scores = displayed[leadingTestSet.value]?.scores
  return scores ? describeOutcome(scores, column) : null
})

let storing = Promise.resolve()
function store(): Promise<void> {
  const labels = Array.from(unstoredRows, (row) => ({ row, text: answers.get(row) ?? '' }))
  unstoredRows.clear()
  if (labels.length > 0)
    storing = storeLabels(dataset.value, { type: 'label', column, labels, areChosenByModel: true })
  return storing
}
const storeSoon = useDebounceFn(store, STORE_AFTER_MILLISECONDS)

async function startRound(): Promise<void> {
  round.value = null
  await store()
  await refitOnLabels(dataset.value)
  const request = { modelId: fit.model?.id ?? props.model.id, versionId: dataset.value.versionId }
  round.value =
    (await nextRows.run({ ...request, count: ROWS_IN_A_ROUND, skipped: [...answers.keys()] })) ?? null
  position.value = 0
}
void startRound()
watch(current, () => card.value?.focus(), { flush: 'post' })

function answer(text: string): void {
  if (!current.value) return
  const { row } = current.value
  if (text !== (answers.get(row) ?? '')) unstoredRows.add(row)
  answers.set(row, text)
  labelledCount.value = [...answers.values()].filter((label) => label !== '').length
  typed.value = ''
  position.value++
  if (current.value) void storeSoon()
  else void startRound()
}

function onKey({ key, ctrlKey, metaKey, altKey, repeat }: KeyboardEvent): void {
  if (ctrlKey || metaKey || altKey || repeat) return
  const numbered = /^[1-9]$/.test(key) ? numberedClasses.value.at(Number(key) - 1) : undefined
  if (numbered !== undefined) answer(numbered)
  else if (key === 'ArrowRight') answer('')
  else if (key === 'ArrowLeft') position.value = Math.max(0, position.value - 1)
}

onBeforeUnmount(() => {
  const summary = dataset.value
  void store().then(() => refitOnLabels(summary))
})
</script>

<template>
  <ModalDialog title="Label more rows" size="medium" dismiss="Done" @close="$emit('close')">
    <div ref="card" class="stack labelling" tabindex="-1" @keydown="onKey">
      <p class="small" role="status">
        <strong>{{ counted(labelledCount, 'row') }} labelled.</strong>
        {{ score ? `${score.outcome}. ${score.standing}.` : '' }}
      </p>
      <FailureNotice :failure="fit.request.failure ?? nextRows.failure" />
      <template v-if="current">
        <h3 class="flex-none">Row {{ formatCount(current.row + 1) }}: what is its “{{ column }}”?</h3>
        <RowCells class="grow" :cells="current.cells" />
        <div class="row wrap flex-none">
          <button
            v-for="(name, index) in numberedClasses"
            :key="name"
            class="button"
            :aria-keyshortcuts="String(index + 1)"
            @click="answer(name)"
          >
            <kbd class="muted" aria-hidden="true">{{ index + 1 }}</kbd> {{ name }}
          </button>
        </div>
        <div class="row flex-none">
          <input
            v-model="typed"
            class="input grow"
            aria-label="Another class"
            placeholder="Or type a class, and press Enter"
            :list="listId"
            @keydown.stop
            @keydown.enter.prevent="typed.trim() && answer(typed.trim())"
          />
          <datalist :id="listId"><option v-for="name in classes" :key="name" :value="name" /></datalist>
          <button class="button" :disabled="position === 0" @click="position--">← Back</button>
          <button class="button" @click="answer('')">Skip →</button>
        </div>
      </template>
      <p v-else-if="round" class="muted">No row is left to label.</p>
      <p v-else-if="!nextRows.failure" class="muted">Fitting, and choosing the next rows…</p>
    </div>
  </ModalDialog>
</template>

<style scoped>
.labelling {
  height: 420px;
  outline: none;
}
</style>
