<script setup lang="ts">
// The form for what acting on a row costs and gains, and how many rows can be acted on.
import { computed } from 'vue'
import { refusalOf, type Stakes } from '#core/settings/settings'
import { namedChoices, orNone } from '../../ui/choice'
import LabelledField from '../../ui/LabelledField.vue'
import NumberBox from '../../ui/NumberBox.vue'
import SelectField from '../../ui/SelectField.vue'
import { useFit } from '../../model-state/use-fit'

defineProps<{ stakes: Stakes; positive: string; tableRows: string }>()
const fit = useFit()

const columnChoices = computed(() => {
  const numbers = fit.columns.filter(({ type, name }) => type === 'number' && name !== fit.settings?.target)
  return orNone('no column', namedChoices(numbers.map(({ name }) => name)))
})

/** An expected gain needs probabilities, which may take a new fit. */
function setColumn(change: Partial<Stakes>): void {
  if (fit.settings?.probability) fit.setStakes(change)
  else void fit.apply({ ...change, probability: true })
}

const percentRefusal = (percent: number): string | null =>
  refusalOf('successRate', percent / 100) && 'Give a percentage: greater than 0, and at most 100.'

function setSuccessPercent(percent: number | null): void {
  // Dividing by 100 leaves noise in the last digits, which would show in the command and the report.
  fit.setStakes({ successRate: Number(((percent ?? 100) / 100).toPrecision(12)) })
}
</script>

<template>
  <div class="stakes" role="group" aria-label="Stakes">
    <LabelledField label="An action costs" title="For every row acted on, such as the cost of one call">
      <NumberBox
        :placeholder="stakes.costBy ? '1' : '0'"
        :check="(typed) => refusalOf('actionCost', typed)"
        :model-value="stakes.actionCost || null"
        @update:model-value="fit.setStakes({ actionCost: $event ?? 0 })"
      />
    </LabelledField>
    <SelectField
      label="Multiply cost by"
      title="A column that the cost is multiplied by, where it differs from row to row"
      :choices="columnChoices"
      :model-value="stakes.costBy"
      @update:model-value="setColumn({ costBy: $event })"
    />
    <LabelledField label="A success is worth" title="Such as a customer who is kept">
      <NumberBox
        :placeholder="stakes.benefitBy ? '1' : 'not known'"
        :check="(typed) => refusalOf('benefit', typed)"
        :model-value="stakes.benefit"
        @update:model-value="fit.setStakes({ benefit: $event })"
      />
    </LabelledField>
    <SelectField
      label="Multiply worth by"
      title="A column that the worth is multiplied by, such as the size of a loan"
      :choices="columnChoices"
      :model-value="stakes.benefitBy"
      @update:model-value="setColumn({ benefitBy: $event })"
    />
    <LabelledField
      label="Success rate, %"
      :title="`Of the rows acted on that are “${positive}”, the share with which the action succeeds`"
    >
      <NumberBox
        placeholder="100"
        :check="percentRefusal"
        :model-value="stakes.successRate < 1 ? 100 * stakes.successRate : null"
        @update:model-value="setSuccessPercent"
      />
    </LabelledField>
    <LabelledField
      label="Capacity, in rows"
      title="The most rows to act on, such as the calls that can be made in a month"
    >
      <NumberBox
        placeholder="no limit"
        :check="(typed) => refusalOf('capacity', typed)"
        :model-value="stakes.capacity"
        @update:model-value="fit.setStakes({ capacity: $event })"
      />
    </LabelledField>
    <LabelledField
      label="Out of how many"
      title="How many rows they are chosen from: the size of the file that will be ranked"
    >
      <NumberBox
        :placeholder="tableRows"
        :check="(typed) => refusalOf('population', typed)"
        :model-value="stakes.population"
        @update:model-value="fit.setStakes({ population: $event })"
      />
    </LabelledField>
  </div>
</template>

<style scoped>
.stakes {
  display: flex;
  flex-wrap: wrap;
  gap: 8px 12px;
}
.stakes :deep(.number-box) {
  width: 106px;
}
.stakes :deep(select) {
  max-width: 150px;
}
</style>
