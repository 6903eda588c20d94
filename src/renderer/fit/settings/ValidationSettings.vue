<script setup lang="ts">
import { computed } from 'vue'
import { type FitSettings, refusalOf } from '#core/settings/settings'
import { describeValidation } from '#presentation/evaluation'
import { namedChoices } from '../../ui/choice'
import FoldOut from '../../ui/FoldOut.vue'
import LabelledField from '../../ui/LabelledField.vue'
import NumberBox from '../../ui/NumberBox.vue'
import SelectField from '../../ui/SelectField.vue'
import { useFit } from '../../model-state/use-fit'
import SettingControl from './SettingControl.vue'

type Way = FitSettings['split']['by']

const props = defineProps<{ settings: FitSettings }>()
const fit = useFit()

const explanations: Record<Way, string> = {
  random: 'With classes, each keeps its share on both sides.',
  group: 'Rows with the same value, such as one customer’s, stay on one side of every split.',
  time: 'The latest rows are held out, and each fold learns only from earlier rows.',
  copies: 'Rows that agree in every feature stay on one side of every split.'
}

/** The columns that can split the rows this way, the likeliest first. */
function candidates(way: Way): string[] {
  const usable = fit.columns.filter(({ name, type, exclusion }) => {
    if (name === props.settings.target || exclusion === 'empty' || exclusion === 'constant') return false
    return way === 'group' || type === 'date' || type === 'number'
  })
  const found = fit.profile?.dependency
  const foundColumn = found?.by === way && 'column' in found ? found.column : null
  const likelihood = ({ name, type, exclusion }: (typeof usable)[number]): number =>
    name === foundColumn
      ? 4
      : way === 'time'
        ? 2 * Number(type === 'date') + Number(/year|date|time/i.test(name))
        : 2 * Number(exclusion === 'identifier') + Number(type === 'category')
  return usable.sort((a, b) => likelihood(b) - likelihood(a)).map(({ name }) => name)
}

const ways = computed(() => [
  { value: 'random' as const, label: 'At random' },
  { value: 'group' as const, label: 'By group', disabled: candidates('group').length === 0 },
  { value: 'time' as const, label: 'By time', disabled: candidates('time').length === 0 },
  { value: 'copies' as const, label: 'Copies together', disabled: props.settings.features.length === 0 }
])

function splitBy(by: Way, column = candidates(by)[0]): void {
  const found = fit.profile?.dependency
  if (by === 'random') fit.change({ split: { by } })
  else if (by !== 'copies') fit.change({ split: { by, column } })
  else fit.change({ split: { by, columns: found?.by === by ? found.columns : props.settings.features } })
}

function percentRefusal(percent: number): string | null {
  return refusalOf('holdout', percent / 100) && 'Hold out from 0% to 90% of the rows.'
}
</script>

<template>
  <FoldOut title="Validation" :summary="describeValidation(settings)">
    <LabelledField
      label="Held out, in % of rows"
      inline
      title="Rows that take no part in any choice. 0 turns it off."
    >
      <NumberBox
        :check="percentRefusal"
        :model-value="100 * settings.holdout"
        @update:model-value="fit.change({ holdout: Number((($event ?? 0) / 100).toPrecision(10)) })"
      />
    </LabelledField>
    <SettingControl name="folds" :settings />
    <SelectField
      label="Split the rows"
      inline
      :choices="ways"
      :model-value="settings.split.by"
      @update:model-value="splitBy($event)"
    />
    <SelectField
      v-if="'column' in settings.split"
      :label="settings.split.by === 'group' ? 'Group column' : 'Time column'"
      inline
      :choices="namedChoices(candidates(settings.split.by))"
      :model-value="settings.split.column"
      @update:model-value="splitBy(settings.split.by, $event)"
    />
    <p class="small muted">{{ explanations[settings.split.by] }}</p>
    <SettingControl name="seed" :settings />
  </FoldOut>
</template>
