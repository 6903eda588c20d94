<script setup lang="ts">
// Writes or changes one computed column, and shows its values as the formula is typed.
import { computed, ref, shallowRef, useId, useTemplateRef } from 'vue'
import type { FormulaValues } from '#contract/formulas'
import type { DatasetDescription } from '#contract/library'
import { formulaFunctions } from '#core/formulas/functions'
import { bracketed } from '#core/formulas/tokens'
import { findNamed } from '#core/named'
import { counted, unusedName } from '#core/phrases'
import type { Cell } from '#core/table/table'
import { call } from '../bridge/client'
import { useQuery } from '../bridge/use-request'
import { useDataset } from '../state/dataset'
import { namedChoices, orNone } from '../ui/choice'
import { widen, withDigits } from '../ui/column-digits'
import FailureNotice from '../ui/FailureNotice.vue'
import LabelledField from '../ui/LabelledField.vue'
import ModalDialog from '../ui/ModalDialog.vue'
import SelectBox from '../ui/SelectBox.vue'
import ShortTable from '../ui/ShortTable.vue'
import { editFormula } from './edit-formula'
import FormulaBox from './FormulaBox.vue'

/** `editing` names the column to change. Without it, one is added. */
const props = defineProps<{ description: DatasetDescription; editing: string | null }>()
const emit = defineEmits<{ close: [] }>()
const dataset = useDataset()

const others = props.description.columns.filter((column) => column.name !== props.editing)
const before = findNamed(props.description.columns, props.editing)?.computed?.text
const unnamed = unusedName(
  'new column',
  others.map((column) => column.name)
)
const name = ref(props.editing ?? '')
const text = ref(before ?? '')
const box = useTemplateRef('box')
const verdictId = useId()

const input = computed(() => ({
  versionId: props.description.versionId,
  formula: { name: name.value.trim() || unnamed, text: text.value },
  replaces: props.editing
}))
/** The last values stay, dimmed, while the formula is half typed. */
const values = shallowRef<FormulaValues | null>(null)
const judged = ref('')
const preview = useQuery('formula.preview', () => (text.value.trim() ? input.value : undefined), {
  onResult(result, { formula }) {
    judged.value = formula.text
    if ('values' in result) values.value = result.values
  }
})
const refusal = computed(() => (preview.value && 'refusal' in preview.value ? preview.value : null))

const summary = computed(() => {
  if (!preview.value || !values.value) return 'Type [ for a column, or a function’s first letters.'
  const { type, rowCount, missingCount: gaps, undefinedRows } = values.value
  const why =
    undefinedRows === 0
      ? ''
      : ` In ${undefinedRows === gaps ? (gaps > 1 ? 'those rows' : 'that row') : counted(undefinedRows, 'row')} the formula gives no value, as when it divides by zero.`
  return `A ${type}, with ${gaps > 0 ? counted(gaps, 'gap') : 'no gaps'} in ${rowCount < props.description.rowCount ? 'the first ' : ''}${counted(rowCount, 'row')}.${why}`
})

const examples = [
  ['[debt] / [net income]', 'A ratio'],
  ['[closed] - [opened]', 'The days between two dates'],
  ['AND([age] >= 65, [plan] = "monthly")', '1 or 0'],
  ['IF([days late] > 30, "late", "on time")', 'A category, which can be the target'],
  ['IF(ISBLANK([bonus]), 0, [bonus])', 'A gap as 0']
]

const columnChoices = orNone('Insert a column…', namedChoices(others.map((column) => column.name)))
const functionChoices = orNone(
  'Insert a function…',
  Object.entries(formulaFunctions).map(([value, { usage, help }]) => ({
    value,
    label: `${value}(${usage}): ${help}`
  }))
)
/** Counts insertions, so that each list starts afresh. */
const inserted = ref(0)
function insert(words: string): void {
  inserted.value++
  void box.value?.insert(words)
}

function shown(cell: Cell, column: number, rows: { cells: Cell[] }[]): string {
  const digits = widen(
    undefined,
    rows.map(({ cells }) => cells[column])
  )
  return typeof cell === 'number' ? withDigits(cell, digits) : (cell ?? 'gap')
}

let submitting = false
async function submit(): Promise<void> {
  if (submitting || !text.value.trim()) return
  submitting = true
  // The preview on show may be a key behind, and the dialog must not close on a slip.
  const asked = input.value
  const sound = await call('formula.preview', asked).finally(() => (submitting = false))
  if ('refusal' in sound) return
  void editFormula(
    dataset.value,
    asked.formula,
    props.editing === null ? null : { name: props.editing, text: before ?? '' }
  )
  emit('close')
}
</script>

<template>
  <ModalDialog
    :title="editing === null ? 'Add a computed column' : `Formula for ${editing}`"
    size="medium"
    dismiss="Cancel"
    @close="$emit('close')"
  >
    <LabelledField label="Name" class="flex-none">
      <input
        v-model="name"
        class="input"
        maxlength="200"
        :placeholder="unnamed"
        @keydown.enter.prevent="submit"
      />
    </LabelledField>
    <div :key="inserted" class="row small flex-none">
      <span class="grow">Formula</span>
      <SelectBox
        class="insert"
        label="Insert a column"
        :model-value="null"
        :choices="columnChoices"
        @update:model-value="$event !== null && insert(bracketed($event))"
      />
      <SelectBox
        class="insert"
        label="Insert a function"
        :model-value="null"
        :choices="functionChoices"
        @update:model-value="$event !== null && insert(`${$event}(`)"
      />
    </div>
    <FormulaBox
      ref="box"
      v-model="text"
      :columns="others"
      :slip="judged === text ? (refusal?.span ?? null) : null"
      :described-by="verdictId"
      @submit="submit"
    />
    <p
      :id="verdictId"
      class="verdict small breaks flex-none"
      :class="refusal ? 'bad' : preview.value && values?.undefinedRows ? 'warn' : 'muted'"
      role="status"
    >
      {{ refusal?.refusal ?? summary }}
    </p>
    <FailureNotice :failure="preview.failure" @retry="preview.retry" />
    <div class="values flex-none">
      <ShortTable
        v-if="values && preview.value"
        :class="{ stale: refusal }"
        aria-label="Its first values"
        :headings="['Row', ...values.inputs, input.formula.name]"
      >
        <tr v-for="{ row, cells } in values.rows" :key="row">
          <th scope="row" class="muted">{{ row + 1 }}</th>
          <td v-for="(cell, index) in cells" :key="index" class="number" :class="{ muted: cell === null }">
            {{ shown(cell, index, values.rows) }}
          </td>
        </tr>
      </ShortTable>
      <dl v-else class="examples small" aria-label="Examples">
        <template v-for="[example, meaning] in examples" :key="example">
          <dt>{{ example }}</dt>
          <dd class="muted">{{ meaning }}</dd>
        </template>
      </dl>
    </div>
    <template #actions>
      <button class="button primary" :disabled="!text.trim() || (!!refusal && !preview.busy)" @click="submit">
        {{ editing === null ? 'Add column' : 'Save formula' }}
      </button>
    </template>
  </ModalDialog>
</template>

<style scoped>
.insert {
  width: 160px;
  height: 24px;
}
.verdict {
  min-height: 2lh;
}
.values {
  height: 256px;
}
.examples {
  display: grid;
  grid-template-columns: auto 1fr;
  gap: 6px 24px;
}
.values table {
  width: 100%;
  table-layout: fixed;
}
.values :deep(:is(th, td)) {
  overflow: hidden;
  text-overflow: ellipsis;
}
.values :deep(th:first-child) {
  width: 80px;
}
td:last-child {
  background: var(--accent-soft);
}
</style>
