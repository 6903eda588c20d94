<script setup lang="ts">
import { computed } from 'vue'
import { type FitSettings, refusalOf } from '#core/settings/settings'
import { gammaLikeRbf, kernelKinds, kernelNames } from '#core/svm/kernel'
import { hasClasses, type TaskName } from '#core/tasks/by-task'
import { gammaMeaning } from '#presentation/model'
import { formatNumber } from '#presentation/numbers'
import LogSlider from '../../ui/LogSlider.vue'
import SegmentedControl from '../../ui/SegmentedControl.vue'
import { useFit } from '../state/use-fit'
import SettingControl from './SettingControl.vue'

const props = defineProps<{ settings: FitSettings }>()
const fit = useFit()

const kernels = kernelKinds.map((value) => ({ value, label: kernelNames[value] }))
const costWords: Record<TaskName, { meaning: string; lowEnd: string }> = {
  classify: { meaning: 'cost of a margin violation', lowEnd: 'wider margin' },
  regress: { meaning: 'cost of a row outside the tube', lowEnd: 'flatter' }
}
const target = computed(() => fit.target.value ?? { task: 'classify' as const })
const hard = computed(() => props.settings.cost === 'hard')

/** What the rule gave for the model on show, if it used the rule. */
const fittedGamma = computed(() => {
  const { model } = fit
  return model && model.settings.gamma === null && 'gamma' in model.kernel ? model.kernel.gamma : null
})
</script>

<template>
  <div class="stack gap-5">
    <h2 class="small">Kernel</h2>
    <SegmentedControl
      class="kinds"
      label="Kernel"
      :choices="kernels"
      :model-value="settings.kernel"
      @update:model-value="fit.change({ kernel: $event })"
    />
  </div>
  <LogSlider
    symbol="C"
    :meaning="costWords[target.task].meaning"
    :powers="[-3, 4]"
    :ends="[costWords[target.task].lowEnd, 'fewer errors']"
    :check="(value) => (value > 0 ? null : 'C must be greater than 0.')"
    :disabled="hard"
    :model-value="settings.cost === 'hard' ? null : settings.cost"
    @update:model-value="fit.change({ cost: $event ?? 1 })"
  >
    <label v-if="hasClasses(target) || hard" class="check" title="Allow no violation at all">
      <input
        type="checkbox"
        aria-label="Hard margin"
        :checked="hard"
        @change="fit.change({ cost: hard ? 1 : 'hard' })"
      />hard
    </label>
  </LogSlider>
  <LogSlider
    v-if="settings.kernel !== 'linear'"
    symbol="γ"
    :meaning="gammaMeaning(settings.kernel)"
    :powers="[-5, 2]"
    :ends="['smooth', 'detailed']"
    :check="(value) => refusalOf('gamma', value)"
    :automatic="fittedGamma ?? gammaLikeRbf(settings.kernel, 1 / Math.max(1, settings.features.length))"
    :model-value="settings.gamma"
    @update:model-value="fit.change({ gamma: $event })"
  >
    <button
      v-if="settings.gamma !== null"
      class="link"
      aria-label="Use the automatic γ"
      @click="fit.change({ gamma: null })"
    >
      auto
    </button>
    <span v-else-if="fittedGamma" class="figures">= {{ formatNumber(fittedGamma, 3) }}</span>
  </LogSlider>
  <SettingControl name="degree" :settings />
  <SettingControl
    name="epsilon"
    :settings
    :hint="settings.scale === 'none' ? 'In the target’s own units' : 'In standard deviations of the target'"
  />
</template>

<style scoped>
.kinds :deep(button) {
  flex: auto;
  padding: 0 2px;
  font-size: 11.5px;
}
</style>
