"""The search for error-tolerant lists as a scikit-learn classifier."""

try:
    import sklearn  # noqa: F401
except ImportError:
    raise ImportError("the classifier needs scikit-learn: pip install 'dlsym-logic[sklearn]'") from None

from dlsym.estimator.classifier import DecisionListClassifier

__all__ = ["DecisionListClassifier"]
