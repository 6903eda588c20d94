<script setup lang="ts">
// This dialog adds or changes one computed column, and shows its values as the formula is typed.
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
import { widenDigits, formatWithDigits } from '../ui/column-digits'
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

const otherColumns = props.description.columns.filter((column) => column.name !== props.editing)
const originalText = findNamed(props.description.columns, props.editing)?.computed?.text
const defaultName = unusedName(
  'new column',
  otherColumns.map((column) => column.name)
)
const name = ref(props.editing ?? '')
const text = ref(originalText ?? '')
const box = useTemplateRef('box')
const statusId = useId()

const input = computed(() => ({
  versionId: props.description.versionId,
  formula: { name: name.value.trim() || defaultName, text: text.value },
  replaces: props.editing
}))
/** The last valid preview. It stays visible, dimmed, while the formula is incomplete. */
const values = shallowRef<FormulaValues | null>(null)
/** The text of the latest preview. An error's position is only valid for this text. */
const previewedText = ref('')
const preview = useQuery('formula.preview', () => (text.value.trim() ? input.value : undefined), {
  onResult(result, { formula }) {
    previewedText.value = formula.text
    if ('values' in result) values.value = result.values
  }
})
const refusal = computed(() => (preview.value && 'refusal' in preview.value ? preview.value : null))

function describeValues({ type, rowCount, missingCount, undefinedRows }: FormulaValues): string {
  const missing = missingCount > 0 ? counted(missingCount, 'missing value') : 'no missing values'
  const isSample = rowCount < props.description.rowCount
  const rows = isSample ? `the first ${counted(rowCount, 'row')}` : counted(rowCount, 'row')
  const kind = type === 'text' ? 'text' : `a ${type}`
  const overview = `The result is ${kind}, with ${missing} in ${rows}.`
  if (undefinedRows === 0) return overview
  let affectedRows = counted(undefinedRows, 'row')
  if (undefinedRows === missingCount) affectedRows = missingCount > 1 ? 'those rows' : 'that row'
  return `${overview} In ${affectedRows} the formula gives no value, as when it divides by zero.`
}

const status = computed(() => {
  if (refusal.value) return { text: refusal.value.refusal, tone: 'bad' }
  if (!preview.value || !values.value)
    return { text: 'Type [ to choose a column, or type the first letters of a function.', tone: 'muted' }
  return { text: describeValues(values.value), tone: values.value.undefinedRows > 0 ? 'warn' : 'muted' }
})

const examples = [
  ['[debt] / [net income]', 'A ratio'],
  ['[closed] - [opened]', 'The days between two dates'],
  ['AND([age] >= 65, [plan] = "monthly")', '1 or 0'],
  ['IF([days late] > 30, "late", "on time")', 'A category, which can be the target'],
  ['IF(ISBLANK([bonus]), 0, [bonus])', '0 in place of a missing value']
]

const columnChoices = orNone('Insert a column…', namedChoices(otherColumns.map((column) => column.name)))
const functionChoices = orNone(
  'Insert a function…',
  Object.entries(formulaFunctions).map(([value, { usage, help }]) => ({
    value,
    label: `${value}(${usage}): ${help}`
  }))
)
/** The Vue key of the two "Insert" lists. Changing it resets them after each insertion. */
const insertionCount = ref(0)
function insert(snippet: string): void {
  insertionCount.value++
  void box.value?.insert(snippet)
}

function formatCell(cell: Cell, column: number, rows: { cells: Cell[] }[]): string {
  if (typeof cell !== 'number') return cell ?? 'missing'
  const columnCells = rows.map(({ cells }) => cells[column])
  return formatWithDigits(cell, widenDigits(undefined, columnCells))
}

let isSubmitting = false
async function submit(): Promise<void> {
  if (isSubmitting || !text.value.trim()) return
  isSubmitting = true
  // Check again, since the visible preview may be out of date, and the dialog must not close on a formula
  // with an error.
  const request = input.value
  const result = await call('formula.preview', request).finally(() => {
    isSubmitting = false
  })
  if ('refusal' in result) return
  const original = props.editing === null ? null : { name: props.editing, text: originalText ?? '' }
  void editFormula(dataset.value, { from: original, to: request.formula })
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
        :placeholder="defaultName"
        @keydown.enter.prevent="submit"
      />
    </LabelledField>
    <div :key="insertionCount" class="row small flex-none">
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
      :columns="otherColumns"
      :error-span="previewedText === text ? (refusal?.span ?? null) : null"
      :described-by="statusId"
      @submit="submit"
    />
    <p :id="statusId" class="verdict small breaks flex-none" :class="status.tone" role="status">
      {{ status.text }}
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
            {{ formatCell(cell, index, values.rows) }}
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
