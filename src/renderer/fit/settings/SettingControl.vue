<script setup lang="ts">
// The control that follows from a setting's entry in the table. It shows only where the setting applies.
import { computed } from 'vue'
import {
  applies,
  conflictIn,
  type FitSettings,
  refusalOf,
  type SettingName,
  settingTable
} from '#core/settings/settings'
import LabelledField from '../../ui/LabelledField.vue'
import NumberBox from '../../ui/NumberBox.vue'
import SelectBox from '../../ui/SelectBox.vue'
import { useFit } from '../../model-state/use-fit'

const props = defineProps<{ name: SettingName; settings: FitSettings; hint?: string; placeholder?: string }>()
const fit = useFit()

const about = computed(() => {
  const { label, kind, control } = settingTable[props.name]
  return { label, kind, ...control }
})
const value = computed(() => props.settings[props.name])
const choices = computed(() =>
  Object.entries(about.value.kind ?? {}).map(([value, label]) => ({
    value,
    label,
    disabled: conflictIn({ ...props.settings, [props.name]: value }) !== null
  }))
)

const set = (chosen: unknown): void => fit.change({ [props.name]: chosen })
</script>

<template>
  <template v-if="applies(name, settings.kernel, fit.target.value?.task)">
    <label v-if="about.kind === 'switch'" class="check small" :title="about.hint"
      ><input type="checkbox" :checked="value === true" @change="set(!value)" />{{ about.label }}</label
    >
    <LabelledField v-else :label="about.label" inline :title="hint ?? about.hint">
      <NumberBox
        v-if="about.kind === 'number'"
        :placeholder="placeholder ?? about.placeholder"
        :check="(typed) => refusalOf(name, typed)"
        :model-value="typeof value === 'number' ? value : null"
        @update:model-value="set"
      />
      <SelectBox v-else :choices="choices" :model-value="String(value)" @update:model-value="set" />
    </LabelledField>
  </template>
</template>
