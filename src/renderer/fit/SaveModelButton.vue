<script setup lang="ts">
import { computed } from 'vue'
import { onCommand } from '../bridge/client'
import ExportModelMenu from '../export/ExportModelMenu.vue'
import { useLibrary } from '../state/library'
import { toastFailure } from '../state/toasts'
import { useFit } from '../model-state/use-fit'

/** The refusal of a number in any of the forms that make the model. */
const REFUSED_SETTING =
  ':is([aria-label="Settings"], [aria-label="Stakes"], [aria-label="Threshold"]) .refusal'

const library = useLibrary()
const fit = useFit()
const saved = computed(() => (fit.shown?.saved && (fit.isOpened || !fit.outdated) ? fit.shown : null))
const savable = computed(
  () => !saved.value && !fit.search?.candidate && (fit.model !== null || fit.request.busy)
)

function save(): void {
  // The settings hold the last value that was accepted, which is not the one on show.
  const refusal = document.querySelector(REFUSED_SETTING)?.textContent
  if (refusal) toastFailure(`The model was not saved. ${refusal}`)
  else void fit.save()
}

onCommand('save-model', save)
</script>

<template>
  <template v-if="library.tab === 'fit'">
    <span v-if="saved" class="saved small muted truncate" :title="saved.name"
      >Saved as “{{ saved.name }}”</span
    >
    <ExportModelMenu
      v-if="fit.shown"
      :model="fit.shown"
      :disabled="!!fit.search?.candidate || (fit.outdated && fit.stale)"
    />
    <!-- A disabled button could not keep the focus. -->
    <button class="button primary" :aria-disabled="!savable" @click="save">Save model</button>
  </template>
</template>

<style scoped>
/* It gives way before anything that can be pressed. */
.saved {
  flex-shrink: 1000;
}
</style>
