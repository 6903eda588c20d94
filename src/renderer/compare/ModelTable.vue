<script setup lang="ts">
// The table of saved models. Comparable models form a group under one heading, and are sorted only within it.
import { computed, ref } from 'vue'
import type { ModelSummary } from '#contract/models'
import { comparisonKey } from '#core/evaluate/comparability'
import { counted } from '#core/phrases'
import { metricInWords, type MetricName } from '#core/tasks/metrics'
import { describeSplit, describeTarget } from '#presentation/comparison'
import { formatMetric } from '#presentation/metrics'
import { describeModel } from '#presentation/model'
import VerdictBadge from '../model-parts/VerdictBadge.vue'
import { useDataset } from '../state/dataset'
import {
  metricOf,
  type ModelColumn,
  modelColumns,
  nameColumn,
  sortedBy,
  sortsAscending
} from './model-columns'
import ModelActions from './ModelActions.vue'
import type { EvaluationsById } from './use-comparison'

const props = defineProps<{ models: ModelSummary[]; evaluations: EvaluationsById; metric: MetricName }>()
const ticked = defineModel<number[]>('ticked', { required: true })
const dataset = useDataset()

/** The sorted column. `reversed` is relative to the order that the column's first click gives. */
const sort = ref<{ label: string; reversed: boolean } | null>(null)
const columns = computed(() => modelColumns(props.models, props.evaluations, props.metric))
const headerColumns = computed(() => [nameColumn, ...columns.value])

/** Describes what a group's models have in common. `model` can be any member of the group. */
function groupHeading(model: ModelSummary): string {
  const parts = [describeTarget(model)]
  if (model.versionId !== dataset.value.versionId) parts.push('an earlier version of the data')
  parts.push(describeSplit(model))

  const { holdout, crossValidation } = props.evaluations.get(model.id) ?? {}
  const evaluation = holdout ?? crossValidation
  if (evaluation) {
    const metric = metricOf(model, props.metric)
    parts.push(`${metricInWords(metric)} on ${counted(evaluation.rows, holdout ? 'held-out row' : 'row')}`)
    const baseline = evaluation.baseline[metric]
    if (baseline !== undefined) parts.push(`baseline ${formatMetric(metric, baseline)}`)
  }
  return parts.join(' · ')
}

function sorted(models: ModelSummary[]): ModelSummary[] {
  const column = headerColumns.value.find(({ label }) => label === sort.value?.label)
  return column && sort.value ? sortedBy(models, column, sort.value.reversed) : models
}

const groups = computed(() =>
  Array.from(Map.groupBy(props.models, comparisonKey), ([key, members]) => ({
    key,
    heading: groupHeading(members[0]),
    lines: sorted(members).map((model) => ({ model, cells: columns.value.map(({ cell }) => cell(model)) }))
  }))
)
defineExpose({
  /** The models' ids, in the order in which they are listed. */
  sortedIds: computed(() => groups.value.flatMap(({ lines }) => lines.map(({ model }) => model.id)))
})

/** Each click on a heading cycles through sorted, reversed and unsorted. */
function sortBy({ label }: ModelColumn): void {
  if (sort.value?.label !== label) sort.value = { label, reversed: false }
  else sort.value = sort.value.reversed ? null : { label, reversed: true }
}

function sortDirection(column: ModelColumn): 'ascending' | 'descending' | undefined {
  if (sort.value?.label !== column.label) return undefined
  return sortsAscending(column, props.models[0], sort.value.reversed) ? 'ascending' : 'descending'
}
</script>

<template>
  <div class="scrolls">
    <table class="table" aria-label="Saved models">
      <thead>
        <tr>
          <th
            v-for="column in headerColumns"
            :key="column.label"
            scope="col"
            :class="{ number: column.numeric, name: column === nameColumn }"
            :aria-sort="sortDirection(column)"
          >
            <button :title="`Sort by ${column.label}`" @click="sortBy(column)">
              {{ column.label
              }}<span v-if="sortDirection(column)" aria-hidden="true">{{
                sortDirection(column) === 'descending' ? ' ↓' : ' ↑'
              }}</span>
            </button>
          </th>
          <th scope="col" class="last"><span class="visually-hidden">Actions</span></th>
        </tr>
      </thead>
      <tbody v-for="group in groups" :key="group.key">
        <tr class="group">
          <th scope="rowgroup" :colspan="headerColumns.length + 1">
            <span class="small muted">{{ group.heading }}</span>
          </th>
        </tr>
        <tr v-for="{ model, cells } in group.lines" :key="model.id">
          <th scope="row" class="name">
            <label class="check">
              <input v-model="ticked" type="checkbox" :value="model.id" />
              <span class="breaks">{{ model.name }}</span>
            </label>
            <div class="below small muted breaks">{{ describeModel(model) }}</div>
            <div v-if="model.status.verdict === 'unfinished'" class="below small">
              <VerdictBadge verdict="unfinished" />
            </div>
            <div v-if="model.notes" class="below small muted truncate" :title="model.notes">
              {{ model.notes }}
            </div>
          </th>
          <td
            v-for="(cell, index) in cells"
            :key="columns[index].label"
            :class="{ number: columns[index].numeric }"
            :title="cell.title"
          >
            <mark v-if="cell.differs" class="truncate">{{ cell.text }}</mark>
            <span v-else class="truncate">{{ cell.text }}</span>
            <div v-if="cell.context" class="context small muted">{{ cell.context }}</div>
            <div v-if="cell.caution" class="caution small warn">{{ cell.caution }}</div>
          </td>
          <td class="last"><ModelActions :model="model" /></td>
        </tr>
      </tbody>
    </table>
  </div>
</template>

<style scoped>
.table {
  width: 100%;
}
.table :is(th, td) {
  padding: 5px 8px;
  vertical-align: top;
}
.table thead th {
  vertical-align: bottom;
  white-space: normal;
}
thead button {
  text-align: inherit;
}
thead button:hover,
[aria-sort] button {
  color: var(--text);
}
.table th {
  font-variant-numeric: normal;
}
.group th {
  background: var(--canvas);
}
.group span {
  position: sticky;
  left: 8px;
}
.name {
  position: sticky;
  left: 0;
  min-width: 200px;
  max-width: 200px;
  background: var(--surface);
}
thead .name {
  width: 28%;
}
.name input {
  margin-top: 3px;
}
.name .check {
  align-items: flex-start;
  font-weight: 500;
}
.below {
  padding-left: 20px;
}
td > .truncate {
  display: inline-block;
  max-width: 170px;
  vertical-align: top;
}
mark {
  margin: 0 -5px;
  padding: 0 5px;
  border-radius: 4px;
  background: var(--accent-soft);
  color: inherit;
  font-weight: 600;
}
.context {
  white-space: pre;
}

.caution {
  min-width: 108px;
  white-space: normal;
}
.last {
  position: sticky;
  right: 0;
  width: 1px;
  box-shadow: inset 1px 0 var(--line);
  background: var(--surface);
}
/* Each sticky cell is a layer of its own, and an open menu must lie over those below it. */
.last:has([aria-expanded='true']) {
  z-index: 2;
}
</style>
