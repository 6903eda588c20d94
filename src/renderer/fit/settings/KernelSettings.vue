<script setup lang="ts">
import { computed } from 'vue'
import { type FitSettings, refusalOf, replacedByNu } from '#core/settings/settings'
import { gammaLikeRbf, isRadial, kernelKinds, kernelNames } from '#core/svm/kernel'
import { findsOutliers, hasClasses, isRegression, type SupervisedTask } from '#core/tasks/by-task'
import { gammaMeaning } from '#presentation/model'
import { formatNumber } from '#presentation/numbers'
import LogSlider from '../../ui/LogSlider.vue'
import SegmentedControl from '../../ui/SegmentedControl.vue'
import { useFit } from '../../model-state/use-fit'
import NuSetting from './NuSetting.vue'
import SettingControl from './SettingControl.vue'

const props = defineProps<{ settings: FitSettings }>()
const fit = useFit()

const kernels = computed(() =>
  kernelKinds
    .filter((kind) => isRadial(kind) || !findsOutliers(props.settings))
    .map((value) => ({
      value,
      label: kernelNames[value],
      short: value === 'polynomial' ? 'Poly' : undefined
    }))
)
const costWords: Record<SupervisedTask, { meaning: string; lowEnd: string }> = {
  classify: { meaning: 'cost of a margin violation', lowEnd: 'wider margin' },
  regress: { meaning: 'cost of a row outside the tube', lowEnd: 'flatter' }
}
const target = computed(() => fit.target.value ?? { task: 'classify' as const })
const words = computed(() => costWords[isRegression(target.value) ? 'regress' : 'classify'])
const hard = computed(() => props.settings.cost === 'hard')

const replaced = computed(() => replacedByNu(props.settings, target.value.task))

/** Starts at the share of the model on show, so that the model changes little. */
function useNu(): void {
  const { model, settings } = fit
  const { on = 0, inside = 0, wrong = 0 } = model?.vectorsByCase ?? {}
  const share = model?.status.machines === 1 ? (on / 2 + inside + wrong) / model.trainingRows : 0
  const nu = Number(share.toPrecision(2)) || (hasClasses(target.value) ? 0.1 : 0.5)
  fit.change({ nu, solver: settings?.solver === 'dual' ? 'dual' : 'auto' })
}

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
  <NuSetting
    v-if="replaced === 'cost' && !findsOutliers(settings)"
    :settings
    instead="C"
    meaning="most rows inside the margin"
    :ends="['fewer errors', 'wider margin']"
  />
  <LogSlider
    v-else-if="!findsOutliers(settings)"
    symbol="C"
    :meaning="words.meaning"
    :powers="[-3, 4]"
    :ends="[words.lowEnd, 'fewer errors']"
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
  <button
    v-if="hasClasses(target) && !hard && !replaced"
    class="link small as-nu tucked"
    aria-label="Use ν in place of C"
    @click="useNu"
  >
    State it as a share of rows, ν
  </button>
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
  <NuSetting
    v-if="replaced === 'epsilon'"
    :settings
    instead="ε"
    meaning="most rows outside the tube"
    :ends="['wide tube', 'narrow tube']"
  />
  <div v-else-if="isRegression(target)" class="stack gap-0">
    <SettingControl
      name="epsilon"
      :settings
      :hint="`In ${settings.scale === 'none' ? 'the units' : 'standard deviations'} of the target${settings.transforms.some(({ column }) => column === settings.target) ? '’s logarithm' : ''}`"
    />
    <button class="link small as-nu" aria-label="Use ν in place of ε" @click="useNu">
      State it as a share of rows, ν
    </button>
  </div>
</template>

<style scoped>
.as-nu {
  align-self: flex-end;
}
.tucked {
  margin: -12px 0 -6px;
}
.kinds :deep(button) {
  flex: auto;
  padding: 0 2px;
  font-size: 11.5px;
}
</style>
