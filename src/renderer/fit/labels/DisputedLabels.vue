<script setup lang="ts">
// Lists the rows whose label the model most firmly disputes, and corrects those that the user changes.
import { computed, reactive, watch } from 'vue'
import type { ShownCells } from '#contract/labels'
import type { ModelSummary } from '#contract/models'
import { counted, formatCount } from '#core/phrases'
import { formatPercent } from '#presentation/numbers'
import { useQuery } from '../../bridge/use-request'
import { classNames } from '../../model-state/classes'
import { useDataset } from '../../state/dataset'
import { namedChoices } from '../../ui/choice'
import NoticeBox from '../../ui/NoticeBox.vue'
import RequestFrame from '../../ui/RequestFrame.vue'
import SelectBox from '../../ui/SelectBox.vue'
import ShortTable from '../../ui/ShortTable.vue'
import { useScores } from '../performance/use-scores'
import RowCells from './RowCells.vue'
import { refitOnLabels, storeLabels } from './store-labels'

const CELLS_IN_A_SUMMARY = 4
const CHARACTERS_IN_A_SUMMARY = 140

const props = defineProps<{ model: ModelSummary; canCorrect: boolean }>()
const dataset = useDataset()
const { settledModel, validatedModel } = useScores()

const query = useQuery('labels.disputed', () => {
  const model = props.model.settings.folds > 0 ? validatedModel.value : settledModel.value
  return model ? { modelId: model.id } : undefined
})
const choices = computed(() => namedChoices(classNames(props.model)))
const isEditable = computed(() => props.canCorrect && !!query.value?.areRowsCurrent)
/** The labels that the user has changed, by row. They are stored together, so that the list holds still meanwhile. */
const changed = reactive(new Map<number, string>())
watch([() => props.model.fittedTarget.name, () => dataset.value.rowCount], () => changed.clear())

function summaryOf(cells: ShownCells): string {
  const text = cells
    .slice(0, CELLS_IN_A_SUMMARY)
    .map(({ name, text }) => `${name}: ${text}`)
    .join(' · ')
  return text.length > CHARACTERS_IN_A_SUMMARY
    ? `${text.slice(0, CHARACTERS_IN_A_SUMMARY).replace(/\S*$/, '')}…`
    : text
}

function change(row: number, label: string, original: string): void {
  if (label === original) changed.delete(row)
  else changed.set(row, label)
}

async function correct(): Promise<void> {
  const summary = dataset.value
  const labels = Array.from(changed, ([row, text]) => ({ row, text }))
  changed.clear()
  await storeLabels(summary, {
    type: 'label',
    column: props.model.fittedTarget.name,
    labels,
    areChosenByModel: false
  })
  await refitOnLabels(summary)
}
</script>

<template>
  <RequestFrame :request="query">
    <p v-if="!query.value" class="small muted">The list appears once cross-validation is done.</p>
    <p v-else-if="query.value.total === 0" class="small muted">
      The model agrees with the label of every row that it was tested on.
    </p>
    <div v-else class="stack gap-8">
      <div class="row">
        <p class="small muted grow">
          The model disputes {{ counted(query.value.total, 'label') }}, and the strongest disputes come first.
          Each row was judged by a fit that had not seen it. Where classes overlap, many disputed labels are
          right.
        </p>
        <button
          v-if="isEditable"
          class="button primary flex-none"
          :disabled="changed.size === 0"
          @click="correct"
        >
          Correct {{ changed.size > 0 ? counted(changed.size, 'label') : 'the labels' }}
        </button>
      </div>
      <NoticeBox
        v-if="!query.value.areRowsCurrent"
        class="small"
        message="The dataset’s rows have changed. Fit again to correct its labels."
      />
      <ShortTable
        aria-label="Disputed labels"
        :headings="['Row', 'Its cells', 'The model says', 'Label']"
        :words="[1, 2, 3]"
      >
        <tr v-for="{ row, cells, predicted, label, probability } in query.value.disputes" :key="row">
          <th scope="row" class="figures">{{ formatCount(row + 1) }}</th>
          <td class="cells breaks">
            <details>
              <summary>{{ summaryOf(cells) }}</summary>
              <RowCells :cells />
            </details>
          </td>
          <td
            class="predicted breaks"
            :title="
              probability === null
                ? undefined
                : `The model gives the current label a probability of ${formatPercent(probability)}.`
            "
          >
            {{ predicted }}
          </td>
          <td>
            <SelectBox
              v-if="isEditable"
              :label="`Label of row ${row + 1}`"
              :choices
              :model-value="changed.get(row) ?? label"
              @update:model-value="change(row, $event, label)"
            />
            <template v-else>{{ label }}</template>
          </td>
        </tr>
      </ShortTable>
    </div>
  </RequestFrame>
</template>

<style scoped>
th,
td {
  vertical-align: baseline;
}
.predicted {
  width: 24%;
}
.cells {
  width: 50%;
  white-space: normal;
}
td :deep(select) {
  max-width: 200px;
}
</style>
