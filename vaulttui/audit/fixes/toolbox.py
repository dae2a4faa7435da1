"""All that a rule can reach as `fixes.NAME`."""

from vaulttui.audit.fixes.accept import accept_each
from vaulttui.audit.fixes.accept_offers import accepting, taking_back
from vaulttui.audit.fixes.add_link import AddLink
from vaulttui.audit.fixes.create_folders import CreateFolders
from vaulttui.audit.fixes.create_targets import CreateTargets
from vaulttui.audit.fixes.duplicates import KeepOne
from vaulttui.audit.fixes.file_offers import copies, deleting, merging, moving, moving_home, renaming_as_suggested
from vaulttui.audit.fixes.links import MakeText, Reanchor, Repoint, RepointAtFolder
from vaulttui.audit.fixes.missing_properties import FillIn
from vaulttui.audit.fixes.occurrence_offers import OccurrenceOffers
from vaulttui.audit.fixes.place_frontmatter import PlaceFrontmatter
from vaulttui.audit.fixes.property_offers import choosing_status, dating, filling_in, value_question
from vaulttui.audit.fixes.quote_values import QuoteValues
from vaulttui.audit.fixes.relocate import Relocate
from vaulttui.audit.fixes.spellings import uniting
from vaulttui.refactorings.merge import Merge
from vaulttui.refactorings.remove_property import RemoveProperty
from vaulttui.refactorings.rename_property import RenameProperty
from vaulttui.refactorings.rename_tag import RenameTag
from vaulttui.refactorings.retype import Retype
from vaulttui.refactorings.set_property import SetProperty
from vaulttui.requests.batch import together
from vaulttui.syntax.yaml.repair import quote_invalid_values
from vaulttui.syntax.yaml.type_conversion import has_one_reading

__all__ = [
    "AddLink",
    "CreateFolders",
    "CreateTargets",
    "FillIn",
    "KeepOne",
    "MakeText",
    "Merge",
    "OccurrenceOffers",
    "PlaceFrontmatter",
    "QuoteValues",
    "Reanchor",
    "Relocate",
    "RemoveProperty",
    "RenameProperty",
    "RenameTag",
    "Repoint",
    "RepointAtFolder",
    "Retype",
    "SetProperty",
    "accept_each",
    "accepting",
    "choosing_status",
    "copies",
    "dating",
    "deleting",
    "filling_in",
    "has_one_reading",
    "merging",
    "moving",
    "moving_home",
    "quote_invalid_values",
    "renaming_as_suggested",
    "taking_back",
    "together",
    "uniting",
    "value_question",
]
