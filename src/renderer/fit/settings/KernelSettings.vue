<script setup lang="ts">
// The kernel, and the settings that shape the boundary: C or ν, γ, the degree and ε.
import { computed } from 'vue'
import { type FitSettings, refusalOf, replacedByNu } from '#core/settings/settings'
import { gammaLikeRbf, hasGamma, isRadial, kernelKinds, kernelNames } from '#core/svm/kernel'
import { hasClasses, isRegression, needsTarget, type TaskName } from '#core/tasks/by-task'
import { gammaMeaning } from '#presentation/model'
import { formatNumber } from '#presentation/numbers'
import HelpLink from '../../ui/HelpLink.vue'
import LogSlider from '../../ui/LogSlider.vue'
import SegmentedControl from '../../ui/SegmentedControl.vue'
import { useFit } from '../../model-state/use-fit'
import NuSetting from './NuSetting.vue'
import SettingControl from './SettingControl.vue'

const props = defineProps<{ settings: FitSettings }>()
const fit = useFit()

const marginCostWords = { meaning: 'cost of a margin violation', lowEnd: 'wider margin' }
/**
 * The labels of the C slider for each task. Outlier detection has no C, so its labels appear only briefly while the
 * target is changing.
 */
const costWordsByTask: Record<TaskName, { meaning: string; lowEnd: string }> = {
  classify: marginCostWords,
  regress: { meaning: 'cost of a row outside the tube', lowEnd: 'flatter' },
  outliers: marginCostWords
}
/** The initial ν if none can be estimated from the current model. */
const fallbackNu: Record<TaskName, number> = { classify: 0.1, regress: 0.5, outliers: 0.5 }

/** The target's task. Classification is assumed until the `fit.target` query returns. */
const target = computed(() => fit.target.value ?? { task: 'classify' as const })
const hasTarget = computed(() => needsTarget(props.settings))

/** Unusual rows can be found only with a radial kernel. */
const kernelChoices = computed(() =>
  kernelKinds
    .filter((kind) => hasTarget.value || isRadial(kind))
    .map((value) => ({
      value,
      label: kernelNames[value],
      short: value === 'polynomial' ? 'Poly' : undefined
    }))
)
const costWords = computed(() => costWordsByTask[target.value.task])
const isHardMargin = computed(() => props.settings.cost === 'hard')

function checkCost(cost: number): string | null {
  return cost > 0 ? null : 'C must be greater than 0.'
}

/** The setting that ν replaces, or null while ν is not in use. */
const settingReplacedByNu = computed(() => replacedByNu(props.settings, target.value.task))

/**
 * Estimates the ν that is equivalent to the current model, or returns 0 unless there is a model with a single SVM. ν
 * lies between the share of rows that violate the margin and the share that are support vectors, so the estimate is
 * the midpoint.
 */
function nuOfModel(): number {
  const { model } = fit
  if (model?.status.machines !== 1) return 0
  const { on = 0, inside = 0, wrong = 0 } = model.vectorsByCase ?? {}
  const share = (on / 2 + inside + wrong) / model.trainingRows
  return Number(share.toPrecision(2))
}

function switchToNu(): void {
  const nu = nuOfModel() || fallbackNu[target.value.task]
  fit.change({ nu, solver: fit.settings?.solver === 'dual' ? 'dual' : 'auto' })
}

/** The γ that was chosen automatically for the current model, or null if its γ was not automatic. */
const fittedGamma = computed(() => {
  const { model } = fit
  return model && model.settings.gamma === null && 'gamma' in model.kernel ? model.kernel.gamma : null
})
/** The slider's value while γ is automatic. Before the first fit, it is estimated from the number of features. */
const automaticGamma = computed(() => {
  const { kernel, features } = props.settings
  return fittedGamma.value ?? gammaLikeRbf(kernel, 1 / Math.max(1, features.length))
})

const epsilonHint = computed(() => {
  const { scale, transforms, target } = props.settings
  const units = scale === 'none' ? 'the units' : 'standard deviations'
  const isTargetLogged = transforms.some(({ column }) => column === target)
  return `In ${units} of ${isTargetLogged ? 'the target’s logarithm' : 'the target'}`
})
</script>

<template>
  <div class="stack gap-0">
    <div class="row">
      <h2 class="small">Kernel</h2>
      <HelpLink class="push" page="reference/fitting#settings" topic="the kernel, C and γ" />
    </div>
    <SegmentedControl
      class="kinds"
      label="Kernel"
      :choices="kernelChoices"
      :model-value="settings.kernel"
      @update:model-value="fit.change({ kernel: $event })"
    />
  </div>
  <NuSetting
    v-if="settingReplacedByNu === 'cost' && hasTarget"
    :settings
    replaces="C"
    meaning="max share inside the margin"
    :ends="['fewer errors', 'wider margin']"
  />
  <LogSlider
    v-else-if="hasTarget"
    symbol="C"
    :meaning="costWords.meaning"
    :powers="[-3, 4]"
    :ends="[costWords.lowEnd, 'fewer errors']"
    :check="checkCost"
    :disabled="isHardMargin"
    :model-value="settings.cost === 'hard' ? null : settings.cost"
    @update:model-value="fit.change({ cost: $event ?? 1 })"
  >
    <label v-if="hasClasses(target) || isHardMargin" class="check" title="Allow no violation at all">
      <input
        type="checkbox"
        aria-label="Hard margin"
        :checked="isHardMargin"
        @change="fit.change({ cost: isHardMargin ? 1 : 'hard' })"
      />hard
    </label>
    <button
      v-if="hasClasses(target) && !isHardMargin && !settingReplacedByNu"
      class="link"
      aria-label="Use ν in place of C"
      title="State C as a share of rows, ν"
      @click="switchToNu"
    >
      use ν
    </button>
  </LogSlider>
  <LogSlider
    v-if="hasGamma(settings.kernel)"
    symbol="γ"
    :meaning="gammaMeaning(settings.kernel)"
    :powers="[-5, 2]"
    :ends="['smooth', 'detailed']"
    :check="(value) => refusalOf('gamma', value)"
    :automatic="automaticGamma"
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
    v-if="settingReplacedByNu === 'epsilon'"
    :settings
    replaces="ε"
    meaning="max share outside the tube"
    :ends="['wide tube', 'narrow tube']"
  />
  <div v-else-if="isRegression(target)" class="stack gap-0">
    <SettingControl name="epsilon" :settings :hint="epsilonHint" />
    <button class="link small as-nu" title="State ε as a share of rows, ν" @click="switchToNu">
      Use ν in place of ε
    </button>
  </div>
</template>

<style scoped>
.as-nu {
  align-self: flex-end;
}
.kinds :deep(button) {
  flex: auto;
  padding: 0 2px;
  font-size: 11.5px;
}
</style>
