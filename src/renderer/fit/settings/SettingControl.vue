<script setup lang="ts">
// The control for one setting, built from its entry in the settings table. It shows only where the setting applies.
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

const entry = computed(() => {
  const { label, kind, control } = settingTable[props.name]
  return { label, kind, ...control }
})
const value = computed(() => props.settings[props.name])
const choices = computed(() =>
  Object.entries(entry.value.kind ?? {}).map(([value, label]) => ({
    value,
    label,
    disabled: conflictIn({ ...props.settings, [props.name]: value }) !== null
  }))
)

const setValue = (chosen: unknown): void => fit.change({ [props.name]: chosen })
</script>

<template>
  <template v-if="applies(name, settings.kernel, fit.target.value?.task)">
    <label v-if="entry.kind === 'switch'" class="check small" :title="entry.hint"
      ><input type="checkbox" :checked="value === true" @change="setValue(!value)" />{{ entry.label }}</label
    >
    <LabelledField v-else :label="entry.label" inline :title="hint ?? entry.hint">
      <NumberBox
        v-if="entry.kind === 'number'"
        :placeholder="placeholder ?? entry.placeholder"
        :check="(typed) => refusalOf(name, typed)"
        :model-value="typeof value === 'number' ? value : null"
        @update:model-value="setValue"
      />
      <SelectBox v-else :choices="choices" :model-value="String(value)" @update:model-value="setValue" />
    </LabelledField>
  </template>
</template>
