<script setup lang="ts">
// Explains what an export format is for and what it reveals about the data, and then exports the model.
import { computed, reactive } from 'vue'
import type { ModelSummary } from '#contract/models'
import { describeDisclosure } from '#presentation/disclosure'
import {
  type ModelFormat,
  modelFormatNames,
  type SqlDialect,
  sqlDialectNames,
  sqlDialects,
  stemOf
} from '#presentation/model-formats'
import { useQuery } from '../bridge/use-request'
import { exportFile } from '../state/actions'
import { toast } from '../state/toasts'
import FailureNotice from '../ui/FailureNotice.vue'
import LabelledField from '../ui/LabelledField.vue'
import ModalDialog from '../ui/ModalDialog.vue'
import NoticeBox from '../ui/NoticeBox.vue'
import SelectField from '../ui/SelectField.vue'

const props = defineProps<{ model: ModelSummary; format: ModelFormat }>()
const emit = defineEmits<{ close: [] }>()

const PREVIEW_CHARACTERS = 4000
const REPORT_PURPOSE =
  'One page for a manager, with the gain, the drivers and the cautions, and an appendix with the scores, charts and settings.'
const purposes: Record<ModelFormat, string> = {
  model: 'For another Margin library, or for margin predict in a script. It works without its dataset.',
  page: 'For a colleague who has only a browser. They type a row or drop a CSV, and get predictions with their reasons. It is one file, and needs no network.',
  onnx: 'For scoring in another program, with any ONNX runtime. It takes your columns as they are, and prepares them itself.',
  sql: 'One SELECT that scores a table inside your database. The table needs a column for each feature, under the same name.',
  html: `${REPORT_PURPOSE} It is one file, and needs no network.`,
  pdf: REPORT_PURPOSE
}
const dialects = sqlDialects.map((value) => ({ value, label: sqlDialectNames[value] }))

const sql = reactive<{ dialect: SqlDialect; table: string; note: boolean; naturalTypes?: boolean }>({
  dialect: 'sqlite',
  table: stemOf(props.model.dataName),
  note: true
})
const onnx = reactive({ doubles: false })
const caveats = useQuery('export.caveats', () => ({
  modelId: props.model.id,
  format: props.format,
  sql,
  onnx
}))
const sqlQuery = useQuery('export.sql', () =>
  props.format === 'sql' ? { modelId: props.model.id, sql } : undefined
)
const isReady = computed(() => !sqlQuery.busy && !sqlQuery.failure)
const sqlPreview = computed(() => {
  const text = sqlQuery.value ?? ''
  return text.length > PREVIEW_CHARACTERS ? `${text.slice(0, PREVIEW_CHARACTERS)}…` : text
})
const hasOptions = computed(() => props.format === 'sql' || props.format === 'onnx')
const disclosure = computed(() =>
  describeDisclosure(props.format, props.model, { withData: props.model.versionId !== null })
)

function exportModel(): void {
  const { model, format } = props
  const isReport = format === 'html' || format === 'pdf'
  const what = isReport ? `the report on “${model.name}”` : `“${model.name}”`
  void exportFile(what, 'export.model', { modelId: model.id, format, sql, onnx })
  emit('close')
}

async function copyQuery(): Promise<void> {
  await navigator.clipboard.writeText(sqlQuery.value ?? '')
  toast('Copied the query.')
  emit('close')
}
</script>

<template>
  <ModalDialog
    help="reference/exporting"
    :title="`${modelFormatNames[format]}: ${model.name}`"
    :size="hasOptions ? 'medium' : 'small'"
    dismiss="Cancel"
    @close="$emit('close')"
  >
    <p>{{ purposes[format] }}</p>
    <template v-if="format === 'sql'">
      <div class="row">
        <SelectField v-model="sql.dialect" label="Database" :choices="dialects" />
        <LabelledField class="grow" label="Table, or schema.table"
          ><input v-model="sql.table" class="input" maxlength="1000"
        /></LabelledField>
      </div>
      <label class="check">
        <input v-model="sql.note" type="checkbox" />
        Add a column that names the cells that the query could not read
      </label>
      <pre
        v-if="!sqlQuery.failure"
        class="small"
        tabindex="0"
        role="group"
        aria-label="The start of the query"
        >{{ sqlPreview }}</pre>
    </template>
    <label v-if="format === 'onnx'" class="check">
      <input v-model="onnx.doubles" type="checkbox" />
      Take numbers and dates as doubles, not as floats
    </label>
    <ul v-if="caveats.value?.length" class="small" tabindex="0" aria-label="Where it differs from Margin">
      <li v-for="caveat in caveats.value" :key="caveat">{{ caveat }}</li>
    </ul>
    <NoticeBox tone="info" :message="disclosure" />
    <NoticeBox
      v-if="model.status.verdict === 'unfinished'"
      message="This fit is unfinished, so its predictions may differ from those of a finished fit."
    />
    <FailureNotice
      :failure="sqlQuery.failure ?? caveats.failure"
      :on-remedy="(change) => Object.assign(sql, change)"
    />
    <template #actions>
      <button v-if="format === 'sql'" class="button" :disabled="!isReady" @click="copyQuery">Copy</button>
      <button class="button primary" autofocus :disabled="!isReady" @click="exportModel">Export…</button>
    </template>
  </ModalDialog>
</template>

<style scoped>
ul {
  flex: none;
  max-height: 130px;
  margin: 0;
  padding-left: 18px;
  list-style: disc;
  overflow: auto;
  overflow-wrap: anywhere;
}

pre {
  flex: 0 1 260px;
  margin: 0;
  padding: 8px 10px;
  overflow: auto;
  border-radius: var(--radius);
  background: var(--sunken);
}
</style>
