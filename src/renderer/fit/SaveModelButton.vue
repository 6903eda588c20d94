<script setup lang="ts">
import { computed } from 'vue'
import { onCommand } from '../bridge/client'
import ExportModelMenu from '../export/ExportModelMenu.vue'
import { useLibrary } from '../state/library'
import { toastFailure } from '../state/toasts'
import { useFit } from './state/use-fit'

const library = useLibrary()
const fit = useFit()
const saved = computed(() => (fit.model?.saved && !fit.outdated ? fit.model : null))
const savable = computed(() => !saved.value && (fit.model !== null || fit.request.busy))

function save(): void {
  // The settings hold the last value that was accepted, which is not the one on show.
  const refusal = document.querySelector('[aria-label="Settings"] .refusal')?.textContent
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
    <ExportModelMenu v-if="fit.model" :model="fit.model" :disabled="fit.outdated && fit.stale" />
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
