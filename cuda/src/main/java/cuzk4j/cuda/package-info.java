/** The driver binding, the kernels and the GPU back end. */
package cuzk4j.cuda;
