/** The chains that a script declares, which join rules, samplers and far states. */
package dev.mkv.model.declared;
